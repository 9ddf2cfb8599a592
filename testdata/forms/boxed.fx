class <lambda>(torch.nn.Module):
    def forward(self, args_list):
        args_iter = iter(args_list)
        a_1 = next(args_iter)
        b_1 = next(args_iter)
        args_list.clear()
        # No stacktrace found for following nodes
        sin: "f32[4, 6][6, 1]cpu" = torch.ops.aten.sin.default(b_1)
        mul: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(sin, b_1);  sin = None
        return (mul, b_1)
