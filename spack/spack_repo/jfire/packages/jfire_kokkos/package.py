from pathlib import Path

from spack.package import (
    Executable,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    license,
    requires,
    run_after,
    variant,
    version,
    when,
    working_dir,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class JfireKokkos(CMakePackage, CudaPackage, ROCmPackage):
    """Fused array programs on Kokkos, with ArrayFire's C ABI."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause", when="~umfpack")
    license("BSD-3-Clause AND GPL-2.0-or-later", when="+umfpack")

    test_requires_compiler = True

    version("main", branch="main")

    variant("openmp", default=True, description="Use a Kokkos with the OpenMP back end")
    variant("opencl", default=False, description="Build the OpenCL back end")
    variant("umfpack", default=True, description="Solve sparse systems directly with UMFPACK, under the GPL")
    variant("mpi", default=True, description="Build libjfire_mpi, for arrays across ranks")
    variant("scalapack", default=False, when="+mpi", description="Add distributed dense algebra")
    variant("hdf5", default=False, when="+mpi", description="Add checkpoints through parallel HDF5")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")

    depends_on("highway@1.0.3:")
    depends_on("zlib-api")
    depends_on("suite-sparse", when="+umfpack")
    depends_on("mpi@3:", when="+mpi")
    depends_on("scalapack", when="+scalapack")
    depends_on("hdf5@1.10.2: +mpi", when="+hdf5")

    # Integers have 32 bits, and BLAS takes its number of threads from OpenMP.
    depends_on("blas")
    depends_on("lapack")
    requires("^openblas~ilp64 threads=openmp", when="^[virtuals=blas] openblas")
    requires("^intel-oneapi-mkl~ilp64 threads=openmp", when="^[virtuals=blas] intel-oneapi-mkl")

    # A program that uses Kokkos itself has to load the same copy.
    depends_on("kokkos@3.4:5 +serial +shared")
    for backend in ("openmp", "cuda", "rocm"):
        depends_on(f"kokkos+{backend}", when=f"+{backend}")
        depends_on(f"kokkos~{backend}", when=f"~{backend}")

    with when("+cuda"):
        depends_on("cuda@12.8:")
        depends_on("kokkos+wrapper+cuda_constexpr")
        requires("^kokkos+cuda_lambda", when="^kokkos@:4")
        conflicts("cuda_arch=none", msg="Kokkos needs a cuda_arch")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")

    with when("+rocm"):
        depends_on("rocprim")
        conflicts("+cuda")
        conflicts("+openmp %gcc", msg="hipcc's OpenMP would be a second runtime beside that of GCC")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")

    with when("+opencl"):
        depends_on("opencl-c-headers", type="build")
        depends_on("opencl")
        depends_on("clblast@1.5:")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        args = [
            self.define("JFIRE_BUILD_TESTS", False),
            self.define("JFIRE_BUILD_PROGRAMS", False),
            self.define("JFIRE_CCACHE", False),  # Spack has its own setting.
            self.define("Kokkos_ROOT", spec["kokkos"].prefix),
            self.define("CMAKE_REQUIRE_FIND_PACKAGE_Kokkos", True),  # Never download one.
            self.define("BLAS_LIBRARIES", spec["blas"].libs.joined(";")),
            self.define("LAPACK_LIBRARIES", (spec["lapack"].libs + spec["blas"].libs).joined(";")),
            self.define_from_variant("JFIRE_OPENCL", "opencl"),
            self.define_from_variant("JFIRE_UMFPACK", "umfpack"),
            self.define_from_variant("JFIRE_MPI", "mpi"),
            self.define("JFIRE_SCALAPACK", spec.satisfies("+scalapack")),
            self.define("JFIRE_HDF5", spec.satisfies("+hdf5")),
        ]
        if spec.satisfies("+mpi"):
            args.append(self.define("MPI_C_COMPILER", spec["mpi"].mpicc))
        if spec.satisfies("+scalapack"):
            args.append(self.define("SCALAPACK_LIBRARIES", spec["scalapack"].libs.joined(";")))
        if spec.satisfies("+hdf5"):
            args.append(self.define("HDF5_ROOT", spec["hdf5"].prefix))
        if spec.satisfies("+cuda"):
            args.append(self.define("CUDAToolkit_ROOT", spec["cuda"].prefix))
        return args

    consumer = "tests/install/consumer"

    @run_after("install")
    def keep_consumer(self) -> None:
        cache_extra_test_sources(self, [self.consumer])

    def run_consumer(self, package: str, library: str) -> None:
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        source = Path(self.test_suite.current_test_cache_dir, self.consumer)
        with working_dir(library, create=True):
            cmake(
                str(source),
                self.define("CMAKE_PREFIX_PATH", self.prefix),
                self.define("PACKAGE", package),
                self.define("LIBRARY", f"{package}::{library}"),
            )
            cmake("--build", ".")
            Executable("./consumer")()

    def test_jfire(self) -> None:
        """build and run a program that finds the package jfire"""
        self.run_consumer("jfire", "jfire")

    def test_arrayfire(self) -> None:
        """build and run a program that finds the package ArrayFire"""
        self.run_consumer("ArrayFire", "afcpu")
