"""Python's side of DLPack: capsules to and from the library's tensors."""

import ctypes as c

from client import call

LEGACY, VERSIONED = b"dltensor", b"dltensor_versioned"
_USED = {LEGACY: b"used_dltensor", VERSIONED: b"used_dltensor_versioned"}


def _python(name, result, *parameters):
    return c.PYFUNCTYPE(result, *parameters)((name, c.pythonapi))


_new = _python("PyCapsule_New", c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
_is_named = _python("PyCapsule_IsValid", c.c_int, c.py_object, c.c_char_p)
_pointer = _python("PyCapsule_GetPointer", c.c_void_p, c.py_object, c.c_char_p)
_rename = _python("PyCapsule_SetName", c.c_int, c.py_object, c.c_char_p)


def from_capsule(capsule):
    name = VERSIONED if _is_named(capsule, VERSIONED) else LEGACY
    array = call("jf_from_dlpack" if name == VERSIONED else "jf_from_legacy_dlpack", _pointer(capsule, name))
    _rename(capsule, _USED[name])
    return array


class Exported:
    """An array for any library's `from_dlpack`, which has to take the capsule."""

    def __init__(self, array, ndims=-1, read_only=False, legacy=False):
        self.array, self.ndims, self.read_only, self.legacy = array, ndims, read_only, legacy

    def __dlpack__(self, max_version=None, **_):
        tensor = c.c_void_p()
        if self.legacy or not max_version:
            call("jf_to_legacy_dlpack", c.byref(tensor), self.array, self.ndims)
            return _new(tensor, LEGACY, None)
        call("jf_to_dlpack", c.byref(tensor), self.array, self.ndims, self.read_only)
        return _new(tensor, VERSIONED, None)

    def __dlpack_device__(self):
        return 1, 0
