class GraphModule(torch.nn.Module):
    def forward(self, arg0_1: "f32[2, 3]cpu"):

        # File: train.py:26 in spread, code: variance = x.square().sum(0) / 2 - (x.sum(0) / 2).square()
        pow_1: "f32[2, 3][3, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(arg0_1, 2)
        sum_1: "f32[3][1]cpu" = torch.ops.aten.sum.dim_IntList(pow_1, [0])
        div: "f32[3][1]cpu" = torch.ops.aten.div.Tensor(sum_1, 2)
        sum_2: "f32[3][1]cpu" = torch.ops.aten.sum.dim_IntList(arg0_1, [0])
        div_1: "f32[3][1]cpu" = torch.ops.aten.div.Tensor(sum_2, 2)
        pow_2: "f32[3][1]cpu" = torch.ops.aten.pow.Tensor_Scalar(div_1, 2)
        sub: "f32[3][1]cpu" = torch.ops.aten.sub.Tensor(div, pow_2)

        # File: train.py:27 in spread, code: return variance.sqrt() * 2
        sqrt: "f32[3][1]cpu" = torch.ops.aten.sqrt.default(sub)
        mul: "f32[3][1]cpu" = torch.ops.aten.mul.Tensor(sqrt, 2)
        return (mul,)
