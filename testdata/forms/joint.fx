class inner_f(torch.nn.Module):
    def forward(self, primals, tangents):
        primals_1: "f32[4, 6][6, 1]cpu"; tangents_1: "f32[4, 6][6, 1]cpu";

        primals_1, tangents_1, = fx_pytree.tree_flatten_spec([primals, tangents], self._in_spec)
        # File: forms.py:25 in <lambda>, code: aot('const',lambda x: (x*torch.tensor([1.,2,3,4,5,6])).masked_fill(x>1,float('-inf')).exp(),x)
        _tensor_constant0: "f32[6][1]cpu" = self._tensor_constant0
        lift_fresh_copy: "f32[6][1]cpu" = torch.ops.aten.lift_fresh_copy.default(_tensor_constant0);  _tensor_constant0 = None
        mul: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(primals_1, lift_fresh_copy)
        gt: "b8[4, 6][6, 1]cpu" = torch.ops.aten.gt.Scalar(primals_1, 1);  primals_1 = None
        masked_fill: "f32[4, 6][6, 1]cpu" = torch.ops.aten.masked_fill.Scalar(mul, gt, -inf);  mul = None
        exp: "f32[4, 6][6, 1]cpu" = torch.ops.aten.exp.default(masked_fill);  masked_fill = None
        detach: "f32[4, 6][6, 1]cpu" = torch.ops.aten.detach.default(exp)

        # Backward of forward node: File: forms.py:25 in <lambda>, code: aot('const',lambda x: (x*torch.tensor([1.,2,3,4,5,6])).masked_fill(x>1,float('-inf')).exp(),x)
        detach_1: "f32[4, 6][6, 1]cpu" = torch.ops.aten.detach.default(detach);  detach = None
        mul_1: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(tangents_1, detach_1);  tangents_1 = detach_1 = None
        masked_fill_1: "f32[4, 6][6, 1]cpu" = torch.ops.aten.masked_fill.Scalar(mul_1, gt, 0);  mul_1 = gt = None
        mul_2: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(masked_fill_1, lift_fresh_copy);  masked_fill_1 = lift_fresh_copy = None
        return pytree.tree_unflatten([exp, mul_2], self._out_spec)
