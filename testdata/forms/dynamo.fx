class GraphModule(torch.nn.Module):
    def forward(self, s77: "Sym(s77)", s27: "Sym(s27)", L_x_: "f32[s77, s27][s27, 1]cpu"):
        l_x_ = L_x_

        # File: forms.py:27 in sl, code: y=x[1:,::2].clone(); y+=1e-5; y[0,...]=-2; return y[:,None]**-1 * (x.shape[0]//2) / x.shape[1]**0.5
        getitem: "f32[s77 - 1, ((s27 + 1)//2)][s27, 2]cpu" = l_x_[(slice(1, None, None), slice(None, None, 2))];  l_x_ = None
        y: "f32[s77 - 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), 1]cpu" = getitem.clone();  getitem = None
        y += 1e-05;  y_1: "f32[s77 - 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), 1]cpu" = y;  y = None
        y_1[(0, Ellipsis)] = -2;  setitem = y_1;  setitem = None
        getitem_1: "f32[s77 - 1, 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), ((s27 + 1)//2), 1]cpu" = y_1[(slice(None, None, None), None)];  y_1 = None
        pow_1: "f32[s77 - 1, 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), Max(1, ((s27 + 1)//2)), 1]cpu" = getitem_1 ** -1;  getitem_1 = None
        floordiv: "Sym((s77//2))" = s77 // 2;  s77 = None
        mul: "f32[s77 - 1, 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), Max(1, ((s27 + 1)//2)), 1]cpu" = pow_1 * floordiv;  pow_1 = floordiv = None
        pow_2: "Sym(FloatPow(ToFloat(s27), 0.5))" = s27 ** 0.5;  s27 = None
        truediv: "f32[s77 - 1, 1, ((s27 + 1)//2)][Max(1, ((s27 + 1)//2)), Max(1, ((s27 + 1)//2)), 1]cpu" = mul / pow_2;  mul = pow_2 = None
        return (truediv,)
