class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[4, 6][6, 1]cpu"):
        # File: forms.py:29 in <lambda>, code: aot('fft',lambda x: (torch.fft.rfft(x)*(1+2j)).abs(),x)
        _fft_r2c: "c64[4, 4][4, 1]cpu" = torch.ops.aten._fft_r2c.default(primals_1, [1], 0, True);  primals_1 = None
        mul: "c64[4, 4][4, 1]cpu" = torch.ops.aten.mul.Tensor(_fft_r2c, (1+2j));  _fft_r2c = None
        abs_1: "f32[4, 4][4, 1]cpu" = torch.ops.aten.abs.default(mul)
        return (abs_1, mul)
