class GraphModule(torch.nn.Module):
    def forward(self, primals_4: "f32[4][1]cpu", _to_copy_1: "bf16[4, 2, 3, 3][18, 9, 3, 1]cpu", _to_copy_2: "bf16[3, 2, 6, 6][72, 36, 6, 1]cpu", convolution: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu", getitem: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu", silu: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu", _to_copy_4: "bf16[2, 4, 1, 1][4, 1, 1, 1]cpu", detach_2: "bf16[3, 2][2, 1]cpu", detach_3: "bf16[3, 2][2, 1]cpu", tangents_1: "bf16[3, 2, 4, 4][32, 16, 4, 1]cpu"):
        # Backward of forward node: File: cases.py:5 in f, code: with torch.autocast('cpu',dt): return m(*x)
        convolution_backward = torch.ops.aten.convolution_backward.default(tangents_1, silu, _to_copy_4, [2], [1, 1], [0, 0], [1, 1], False, [0, 0], 1, [True, True, True]);  tangents_1 = silu = _to_copy_4 = None
        getitem_3: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu" = convolution_backward[0]
        getitem_4: "bf16[2, 4, 1, 1][4, 1, 1, 1]cpu" = convolution_backward[1]
        getitem_5: "bf16[2][1]cpu" = convolution_backward[2];  convolution_backward = None
        _to_copy_5: "f32[2, 4, 1, 1][4, 1, 1, 1]cpu" = torch.ops.aten._to_copy.default(getitem_4, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  getitem_4 = None
        _to_copy_6: "f32[2][1]cpu" = torch.ops.aten._to_copy.default(getitem_5, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  getitem_5 = None
        silu_backward: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu" = torch.ops.aten.silu_backward.default(getitem_3, getitem);  getitem_3 = getitem = None
        native_group_norm_backward = torch.ops.aten.native_group_norm_backward.default(silu_backward, convolution, detach_2, detach_3, primals_4, 3, 4, 16, 2, [True, True, True]);  silu_backward = convolution = detach_2 = detach_3 = primals_4 = None
        getitem_6: "f32[3, 4, 4, 4][64, 16, 4, 1]cpu" = native_group_norm_backward[0]
        getitem_7: "f32[4][1]cpu" = native_group_norm_backward[1]
        getitem_8: "f32[4][1]cpu" = native_group_norm_backward[2];  native_group_norm_backward = None
        _to_copy_7: "bf16[3, 4, 4, 4][64, 16, 4, 1]cpu" = torch.ops.aten._to_copy.default(getitem_6, dtype = torch.bfloat16);  getitem_6 = None
        convolution_backward_1 = torch.ops.aten.convolution_backward.default(_to_copy_7, _to_copy_2, _to_copy_1, [4], [1, 1], [0, 0], [1, 1], False, [0, 0], 1, [True, True, True]);  _to_copy_7 = _to_copy_2 = _to_copy_1 = None
        getitem_9: "bf16[3, 2, 6, 6][72, 36, 6, 1]cpu" = convolution_backward_1[0]
        getitem_10: "bf16[4, 2, 3, 3][18, 9, 3, 1]cpu" = convolution_backward_1[1]
        getitem_11: "bf16[4][1]cpu" = convolution_backward_1[2];  convolution_backward_1 = None
        _to_copy_8: "f32[3, 2, 6, 6][72, 36, 6, 1]cpu" = torch.ops.aten._to_copy.default(getitem_9, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  getitem_9 = None
        _to_copy_9: "f32[4, 2, 3, 3][18, 9, 3, 1]cpu" = torch.ops.aten._to_copy.default(getitem_10, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  getitem_10 = None
        _to_copy_10: "f32[4][1]cpu" = torch.ops.aten._to_copy.default(getitem_11, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  getitem_11 = None
        return (_to_copy_9, _to_copy_10, _to_copy_8, getitem_7, getitem_8, _to_copy_5, _to_copy_6)
