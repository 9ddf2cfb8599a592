class GraphModule(torch.nn.Module):
    def forward(self, input0_item0: "f32[4]", input0_item1: "f32[2]", input1_item0: "f32[4]", input1_item1: "f32[2]", input2: "Sym(input2)"):

        # File: train.py:33 in <module>, code: torch._foreach_add_([x[:4], x[5::2]], [x[2:6].flip(0), x[3:5]], alpha=0.25)
        result = torch.ops.aten._foreach_add_.List([input0_item0, input0_item1], [input1_item0, input1_item1], alpha = input2)
        return (result,)
