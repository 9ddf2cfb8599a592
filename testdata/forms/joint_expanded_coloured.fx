class inner_f(torch.nn.Module):
    def forward(
        self,
        primals,
        tangents,
    ):
        primals_1: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m"  # PlainAOTInput(idx=0)
        tangents_1: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m"  # TangentAOTInput(output=PlainAOTOutput(idx=0))
        primals_1, tangents_1, = fx_pytree.tree_flatten_spec([primals, tangents], self._in_spec)
        [2m# File: forms.py:25 in <lambda>, code: aot('const',lambda x: (x*torch.tensor([1.,2,3,4,5,6])).masked_fill(x>1,float('-inf')).exp(),x)[0m
        _tensor_constant0: "[31mf32[0m[34m[6][0m[2m[34m[1][0m[2m[32mcpu[0m" = self._tensor_constant0
        lift_fresh_copy: "[31mf32[0m[34m[6][0m[2m[34m[1][0m[2m[32mcpu[0m" = torch.ops.aten.lift_fresh_copy.default(_tensor_constant0);  [2m_tensor_constant0 = None[0m
        mul: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.mul.Tensor(primals_1, lift_fresh_copy)
        gt: "[31mb8[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.gt.Scalar(primals_1, [34m1[0m);  [2mprimals_1 = None[0m
        masked_fill: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.masked_fill.Scalar(mul, gt, [34m-inf[0m);  [2mmul = None[0m
        exp: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.exp.default(masked_fill);  [2mmasked_fill = None[0m
        detach: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.detach.default(exp)

        [2m# Backward of forward node: File: forms.py:25 in <lambda>, code: aot('const',lambda x: (x*torch.tensor([1.,2,3,4,5,6])).masked_fill(x>1,float('-inf')).exp(),x)[0m
        detach_1: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.detach.default(detach);  [2mdetach = None[0m
        mul_1: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.mul.Tensor(tangents_1, detach_1);  [2mtangents_1 = detach_1 = None[0m
        masked_fill_1: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.masked_fill.Scalar(mul_1, gt, [34m0[0m);  [2mmul_1 = gt = None[0m
        mul_2: "[31mf32[0m[34m[4, 6][0m[2m[34m[6, 1][0m[2m[32mcpu[0m" = torch.ops.aten.mul.Tensor(masked_fill_1, lift_fresh_copy);  [2mmasked_fill_1 = lift_fresh_copy = None[0m
        return pytree.tree_unflatten([
            exp,  # PlainAOTOutput(idx=0)
            mul_2,  # GradAOTOutput(grad_of=PlainAOTInput(idx=0))
        ], self._out_spec)
