class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[8]cpu", primals_2: "f32[8]cpu"):

        # File: train.py:7 in loss, code: y = F.dropout(x, 0.25)
        native_dropout = torch.ops.aten.native_dropout.default(primals_1, 0.25, True)
        getitem: "f32[8][1]cpu" = native_dropout[0]

        # File: train.py:8 in loss, code: return (y * weight - x).square().sum()
        mul: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(getitem, primals_2)
        sub: "f32[8][1]cpu" = torch.ops.aten.sub.Tensor(mul, primals_1)
        pow_1: "f32[8][1]cpu" = torch.ops.aten.pow.Tensor_Scalar(sub, 2)
        sum_1: "f32[][]cpu" = torch.ops.aten.sum.default(pow_1)
        pow_2: "f32[8][1]cpu" = torch.ops.aten.pow.Tensor_Scalar(sub, 1.0)
        mul_1: "f32[8][1]cpu" = torch.ops.aten.mul.Scalar(pow_2, 2.0)
        return (sum_1, getitem, mul_1)
