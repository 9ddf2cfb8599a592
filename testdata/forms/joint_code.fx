


def forward(self, primals, tangents):
    primals_1, tangents_1, = fx_pytree.tree_flatten_spec([primals, tangents], self._in_spec)
    _tensor_constant0 = self._tensor_constant0
    lift_fresh_copy = torch.ops.aten.lift_fresh_copy.default(_tensor_constant0);  _tensor_constant0 = None
    mul = torch.ops.aten.mul.Tensor(primals_1, lift_fresh_copy)
    gt = torch.ops.aten.gt.Scalar(primals_1, 1);  primals_1 = None
    masked_fill = torch.ops.aten.masked_fill.Scalar(mul, gt, -inf);  mul = None
    exp = torch.ops.aten.exp.default(masked_fill);  masked_fill = None
    detach = torch.ops.aten.detach.default(exp)
    detach_1 = torch.ops.aten.detach.default(detach);  detach = None
    mul_1 = torch.ops.aten.mul.Tensor(tangents_1, detach_1);  tangents_1 = detach_1 = None
    masked_fill_1 = torch.ops.aten.masked_fill.Scalar(mul_1, gt, 0);  mul_1 = gt = None
    mul_2 = torch.ops.aten.mul.Tensor(masked_fill_1, lift_fresh_copy);  masked_fill_1 = lift_fresh_copy = None
    return pytree.tree_unflatten([exp, mul_2], self._out_spec)
    