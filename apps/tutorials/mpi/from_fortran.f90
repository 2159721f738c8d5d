! A Fortran program that keeps its own array and loop, and has the library cut the grid, fill the halos and sum over
! the ranks. It lets a wave decay on a periodic plate, and checks it against the exact rate.
!
! usage: mpiexec -n RANKS from_fortran

! The functions that this program needs. Handles are type(c_ptr), dim_t is c_long_long, and enums are c_int.
module jfire
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: f64 = 2, af_backend_cpu = 1

  type, bind(c) :: jf_mpi_grid_options
    integer(c_long_long) :: halo(4) = 0
    integer(c_int) :: ranks(4) = 0
    logical(c_bool) :: periodic(4) = .false.
    logical(c_bool) :: faces_only = .false.
  end type

  interface
    integer(c_int) function jf_mpi_create_comm_f(out, comm) bind(c)
      import
      type(c_ptr), intent(out) :: out
      integer(c_int), value :: comm
    end function

    integer(c_int) function jf_mpi_create_grid(out, comm, ndims, dims, options) bind(c)
      import
      type(c_ptr), intent(out) :: out
      type(c_ptr), value :: comm
      integer(c_int), value :: ndims
      integer(c_long_long), intent(in) :: dims(*)
      type(jf_mpi_grid_options), intent(in) :: options
    end function

    integer(c_int) function jf_mpi_locate_block(first, dims, grid, rank) bind(c)
      import
      integer(c_long_long), intent(out) :: first(4), dims(4)
      type(c_ptr), value :: grid
      integer(c_int), value :: rank
    end function

    integer(c_int) function jf_mpi_exchange(comm, grid, local) bind(c)
      import
      type(c_ptr), value :: comm, grid, local
    end function

    integer(c_int) function jf_mpi_dot(out, comm, grid, lhs, rhs) bind(c)
      import
      type(c_ptr), intent(out) :: out
      type(c_ptr), value :: comm, grid, lhs, rhs
    end function

    integer(c_int) function jf_mpi_release_grid(grid) bind(c)
      import
      type(c_ptr), value :: grid
    end function

    integer(c_int) function jf_mpi_release_comm(comm) bind(c)
      import
      type(c_ptr), value :: comm
    end function

    integer(c_int) function jf_borrow(out, data, ndims, dims, strides, dtype, place, read_only, release, context) &
      bind(c)
      import
      type(c_ptr), intent(out) :: out
      type(c_ptr), value :: data, strides, context
      integer(c_int), value :: ndims, dtype, place
      integer(c_long_long), intent(in) :: dims(*)
      logical(c_bool), value :: read_only
      type(c_funptr), value :: release
    end function

    integer(c_int) function af_set_backend(backend) bind(c)
      import
      integer(c_int), value :: backend
    end function

    integer(c_int) function af_get_scalar(out, array) bind(c)
      import
      real(c_double), intent(out) :: out
      type(c_ptr), value :: array
    end function

    integer(c_int) function af_release_array(array) bind(c)
      import
      type(c_ptr), value :: array
    end function

    subroutine af_get_last_error(message, length) bind(c)
      import
      type(c_ptr), intent(out) :: message
      integer(c_long_long), intent(out) :: length
    end subroutine
  end interface

contains

  subroutine check(code)
    integer(c_int), intent(in) :: code
    type(c_ptr) :: message
    integer(c_long_long) :: length
    character(kind=c_char), pointer :: letters(:)
    if (code == 0) return
    call af_get_last_error(message, length)
    call c_f_pointer(message, letters, [length])
    print '(*(a))', letters
    error stop
  end subroutine
end module

program from_fortran
  use jfire
  use mpi
  implicit none

  integer(c_long_long), parameter :: cells = 101
  integer, parameter :: steps = 200
  real(c_double), parameter :: wave = 2 * acos(-1d0) / cells, rate = 0.2d0
  real(c_double), allocatable, target :: u(:, :)
  type(jf_mpi_grid_options) :: options
  type(c_ptr) :: comm, grid, local
  integer(c_long_long) :: first(4), n(4), i, j
  integer :: rank, step, ierror
  real(c_double) :: start, left, exact

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call check(af_set_backend(af_backend_cpu))

  call check(jf_mpi_create_comm_f(comm, MPI_COMM_WORLD))
  options%halo(1:2) = 1
  options%periodic(1:2) = .true.
  call check(jf_mpi_create_grid(grid, comm, 2, [cells, cells], options))
  call check(jf_mpi_locate_block(first, n, grid, rank))

  ! Fortran's order is the library's, so the local array is u itself.
  allocate (u(0:n(1) + 1, 0:n(2) + 1), source=0d0)
  call check(jf_borrow(local, c_loc(u), 2, n + 2, c_null_ptr, f64, af_backend_cpu, .false._c_bool, c_null_funptr, &
                       c_null_ptr))

  do concurrent(i=1:n(1), j=1:n(2))
    u(i, j) = sin(wave * (first(1) + i + 2 * (first(2) + j)))
  end do
  start = length()

  do step = 1, steps
    call check(jf_mpi_exchange(comm, grid, local))
    u(1:n(1), 1:n(2)) = (1 - 4 * rate) * u(1:n(1), 1:n(2)) &
      + rate * (u(:n(1) - 1, 1:n(2)) + u(2:, 1:n(2)) + u(1:n(1), :n(2) - 1) + u(1:n(1), 2:))
  end do

  left = length() / start
  exact = (1 - rate * (4 - 2 * cos(wave) - 2 * cos(2 * wave)))**steps
  if (rank == 0) print '(a, f14.12, a, f14.12)', 'From Fortran: ', left, ' of the wave is left, against ', exact

  call check(af_release_array(local))
  call check(jf_mpi_release_grid(grid))
  call check(jf_mpi_release_comm(comm))
  deallocate (u)
  call MPI_Finalize(ierror)
  if (.not. abs(left - exact) < 1d-12) error stop 'the wave decayed at the wrong rate'

contains

  ! The 2-norm of u over all ranks.
  real(c_double) function length() result(norm)
    type(c_ptr) :: square
    call check(jf_mpi_dot(square, comm, grid, local, local))
    call check(af_get_scalar(norm, square))
    call check(af_release_array(square))
    norm = sqrt(norm)
  end function
end program
