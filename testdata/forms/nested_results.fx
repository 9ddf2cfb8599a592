class <lambda>(torch.nn.Module):
    def forward(self, d, y):
        d_1: "f32[4, 6][6, 1]cpu"; d_2: "f32[4, 6][6, 1]cpu"; y_1: "f32[4, 6][6, 1]cpu";

        d_1, d_2, y_1, = fx_pytree.tree_flatten_spec([d, y], self._in_spec)
        # No stacktrace found for following nodes
        add: "f32[4, 6][6, 1]cpu" = torch.ops.aten.add.Tensor(y_1, y_1)
        t: "f32[6, 4][1, 6]cpu" = torch.ops.aten.t.default(y_1);  y_1 = None
        return pytree.tree_unflatten([add, t, None], self._out_spec)
