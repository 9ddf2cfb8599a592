ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, p_0_weight: "f32[3, 6]", p_0_bias: "f32[3]", input: "f32[4, 6]"):
            input_1 = input
    
            # File: linear.py:134 in forward, code: return F.linear(input, self.weight, self.bias)
            linear: "f32[4, 3]" = torch.ops.aten.linear.default(input_1, p_0_weight, p_0_bias);  input_1 = p_0_weight = p_0_bias = None
    
            # File: activation.py:143 in forward, code: return F.relu(input, inplace=self.inplace)
            relu: "f32[4, 3]" = torch.ops.aten.relu.default(linear);  linear = None
            return (relu,)
    
Graph signature:
    # inputs
    p_0_weight: PARAMETER target='0.weight'
    p_0_bias: PARAMETER target='0.bias'
    input: USER_INPUT
    
    # outputs
    relu: USER_OUTPUT
    
Range constraints: {}
