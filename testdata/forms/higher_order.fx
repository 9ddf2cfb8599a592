class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[4, 6][6, 1]cpu", gt: "b8[][]cpu", tangents_1: "f32[4, 6][6, 1]cpu"):
        # Backward of forward node: File: forms.py:24 in <lambda>, code: aot('cond',lambda x: torch.cond(x.sum()>0,lambda y:y.sin(),lambda y:y.cos(),(x,)),x)
        true_graph_1 = self.true_graph_1
        false_graph_1 = self.false_graph_1
        cond_1 = torch.ops.higher_order.cond(gt, true_graph_1, false_graph_1, (primals_1, tangents_1));  gt = true_graph_1 = false_graph_1 = primals_1 = tangents_1 = None
        getitem_1: "f32[4, 6][6, 1]cpu" = cond_1[0];  cond_1 = None
        return (getitem_1,)

    class true_graph_1(torch.nn.Module):
        def forward(self, arg0_1: "f32[4, 6][6, 1]cpu", arg1_1: "f32[4, 6][6, 1]cpu"):
            # Backward of forward node: File: forms.py:24 in <lambda>, code: aot('cond',lambda x: torch.cond(x.sum()>0,lambda y:y.sin(),lambda y:y.cos(),(x,)),x)
            cos: "f32[4, 6][6, 1]cpu" = torch.ops.aten.cos.default(arg0_1);  arg0_1 = None
            mul: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(arg1_1, cos);  arg1_1 = cos = None
            return [mul]

    class false_graph_1(torch.nn.Module):
        def forward(self, arg0_1: "f32[4, 6][6, 1]cpu", arg1_1: "f32[4, 6][6, 1]cpu"):
            # Backward of forward node: File: forms.py:24 in <lambda>, code: aot('cond',lambda x: torch.cond(x.sum()>0,lambda y:y.sin(),lambda y:y.cos(),(x,)),x)
            sin: "f32[4, 6][6, 1]cpu" = torch.ops.aten.sin.default(arg0_1);  arg0_1 = None
            neg: "f32[4, 6][6, 1]cpu" = torch.ops.aten.neg.default(sin);  sin = None
            mul: "f32[4, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(arg1_1, neg);  arg1_1 = neg = None
            return [mul]
