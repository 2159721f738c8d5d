"""DLPack both ways with PyTorch. It runs under any Python that has PyTorch and NumPy, so it needs only unittest."""

import gc
import sys
import unittest
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from client import SPAN, Seq, buffers_in_use, call
from dlpack import Exported, from_capsule

IS_VERSIONED = torch.__version__ >= "2.9"
NAMES = "uint8 int8 int16 int32 int64 float16 float32 float64 complex64 complex128"
TYPES = [getattr(torch, name) for name in (NAMES + " bool uint16 uint32 uint64" * IS_VERSIONED).split()]
VERSIONS = [{}, {"max_version": (1, 0)}][: 1 + IS_VERSIONED]


class Exchange(unittest.TestCase):
    def setUp(self):
        call("af_set_backend", 1)

    def test_every_type_and_layout_goes_there_and_back_in_place(self):
        for dtype in TYPES:
            whole = (torch.arange(360) % 7).to(dtype).reshape(6, 5, 4, 3)
            views = [whole, whole.permute(2, 0, 3, 1), whole[1:, ::2, 2], whole[1, 2, 3, 1], whole[:, :0]]
            for tensor, version in [(view, version) for view in views for version in VERSIONS]:
                with self.subTest(dtype=dtype, shape=tensor.shape, **version):
                    array = from_capsule(tensor.__dlpack__(**version))
                    self.assertEqual(array.numpy().reshape(tensor.shape).tolist(), tensor.tolist())
                    back = torch.from_dlpack(Exported(array, tensor.dim(), legacy=not version))
                    self.assertEqual((back.dtype, back.shape, back.tolist()), (dtype, tensor.shape, tensor.tolist()))
                    self.assertEqual(back.data_ptr(), tensor.data_ptr() if tensor.numel() else 0)

    def test_writes_are_seen_on_both_sides_and_values_stay(self):
        tensor = torch.zeros(2, 3)
        array = from_capsule(tensor.__dlpack__())
        call("af_assign_seq", array, [Seq(1, 1, 1), SPAN], call("af_constant", 2.0, (1,), array.dtype))
        doubled = call("af_add", array, array, False)
        tensor += 1
        self.assertEqual(tensor.tolist(), [[1] * 3, [3] * 3])
        del tensor
        self.assertEqual((call("af_sum_all", array), call("af_sum_all", doubled)), (12, 12))

    def test_a_result_lives_as_long_as_its_tensor(self):
        before = buffers_in_use()
        a = torch.rand(300, 200, dtype=torch.float64)
        array = from_capsule(a.__dlpack__())
        product = torch.from_dlpack(Exported(call("af_matmul", array, array, 0, 1)))
        self.assertEqual(buffers_in_use(), before + 1)
        self.assertTrue(torch.allclose(product, a @ a.T))
        del product
        gc.collect()
        self.assertEqual(buffers_in_use(), before)

    def test_what_arrays_cannot_hold_is_refused(self):
        for tensor, words in [(torch.ones([2] * 5), "5 axes"), (torch.ones(2, dtype=torch.bfloat16), "code 4")]:
            with self.assertRaisesRegex(RuntimeError, words):
                from_capsule(tensor.__dlpack__())


if __name__ == "__main__":
    unittest.main()
