class GraphModule(torch.nn.Module):
    def forward(self, input0_item0: "f32[8]", input1_item0: "f32[8]", input3: "Sym(input3)", input4: "Sym(input4)", input5: "Sym(input5)", input6: "Sym(input6)", input7: "Sym(input7)", input8: "Sym(input8)", input9: "Sym(input9)"):

        # File: train.py:21 in <module>, code: optimizer.step()
        step = torch.ops.aten._fused_sgd_.default([input0_item0], [input1_item0], [], lr = input3, momentum = input4, weight_decay = input5, dampening = input6, nesterov = input7, maximize = input8, is_first_step = input9)
        return ()
