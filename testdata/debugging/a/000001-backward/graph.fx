class GraphModule(torch.nn.Module):
    def forward(self, getitem: "f32[8]cpu", mul_1: "f32[8]cpu", tangents_1: "f32[]cpu"):

        # File: train.py:8 in loss, code: return (y * weight - x).square().sum()
        expand: "f32[8][0]cpu" = torch.ops.aten.expand.default(tangents_1, [8])
        mul_2: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(expand, mul_1)
        mul_3: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(mul_2, getitem)
        return (mul_3,)
