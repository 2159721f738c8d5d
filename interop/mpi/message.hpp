// Arrays as bytes that MPI can reach: where they lie on the host or with a GPU-aware MPI, and else staged on the host.
#pragma once

#include "interop/mpi/arrays.hpp"

namespace jfire::mpi {

/// Any number of bytes as a count and a datatype, for an MPI whose counts are ints.
class Bytes {
 public:
  explicit Bytes(dim_t bytes);
  Bytes(const Bytes&) = delete;
  ~Bytes();

  int count = 1;
  MPI_Datatype type = MPI_BYTE;
};

void send(const void* data, dim_t bytes, int to, MPI_Comm comm);
void receive(void* data, dim_t bytes, int from, MPI_Comm comm);
void broadcast(void* data, dim_t bytes, int root, MPI_Comm comm);
MPI_Request start_send(const void* data, dim_t bytes, int to, MPI_Comm comm, int tag = 0);
MPI_Request start_receive(void* data, dim_t bytes, int from, MPI_Comm comm, int tag = 0);
void wait_for(std::vector<MPI_Request>& requests);

/// Scratch memory for messages that are packed from parts of arrays. Offsets are in bytes.
class Parcel {
 public:
  Parcel() = default;
  explicit Parcel(dim_t bytes);

  char* data() const { return memory_.get(); }
  void put(dim_t offset, const af::array& values);
  /// Assigns what lies at the offset to a box of the target.
  void take(dim_t offset, af_array target, const Box& box) const;
  /// Waits for the device's puts and takes. MPI may use the memory only after this.
  void finish() const;

 private:
  std::shared_ptr<char> memory_;
  bool is_staged_ = false;
};

/// A whole array as one message, without a copy where it is contiguous and MPI can reach it.
class Message {
 public:
  Message() = default;
  /// Evaluates an array for MPI to read.
  explicit Message(const af::array& values);
  /// A new array for MPI to write.
  explicit Message(const Form& form);

  /// The array that MPI has written. The address ends here.
  af::array received();

  char* data = nullptr;
  dim_t bytes = 0;

 private:
  void open(bool read_only);

  af::array array_;
  std::shared_ptr<void> loan_;
  Parcel staging_;
};

}  // namespace jfire::mpi
