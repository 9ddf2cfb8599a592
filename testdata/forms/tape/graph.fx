class CompiledAutograd(torch.nn.Module):
    def forward(self, inputs, sizes, scalars, hooks, packed_data):
        getitem = inputs[0]
        getitem_1 = inputs[1]
        getitem_2 = inputs[2]
        getitem_3 = inputs[3]
        getitem_4 = inputs[4]
        getitem_5 = inputs[5]
        getitem_6 = inputs[6]
        getitem_7 = inputs[7]
        getitem_8 = inputs[8]
        getitem_9 = inputs[9]
        getitem_10 = sizes[0]
        getitem_11 = sizes[1]
        getitem_12 = sizes[2]
        getitem_13 = scalars[0]
        getitem_14 = scalars[1]

        # GraphRoot (NodeCall 0)
        validate_outputs = torch__dynamo_compiled_autograd_ops_validate_outputs([getitem], [[[None, None, device('cpu'), torch.float32], []]])
        getitem_15 = validate_outputs[0]

        # AddBackward0 (NodeCall 1)
        add_backward0 = torch__dynamo_compiled_autograd_ops_AddBackward0([getitem_15], [True, True], 1, None, None)
        validate_outputs_1 = torch__dynamo_compiled_autograd_ops_validate_outputs(add_backward0, [[[None, None, device('cpu'), torch.float32], []], [[None, None, device('cpu'), torch.float32], []]])
        getitem_16 = validate_outputs_1[0]
        getitem_17 = validate_outputs_1[1]

        # MeanBackward0 (NodeCall 2)
        mean_backward0 = torch__dynamo_compiled_autograd_ops_MeanBackward0([getitem_16], [True], None, [4, 5])
        validate_outputs_2 = torch__dynamo_compiled_autograd_ops_validate_outputs(mean_backward0, [[[None, None, device('cpu'), torch.float32], [4, 5]]])
        getitem_18 = validate_outputs_2[0]

        # MulBackward0 (NodeCall 3)
        mul_backward0 = torch__dynamo_compiled_autograd_ops_MulBackward0([getitem_18], [True, True], getitem_1, None, getitem_1, None)
        validate_outputs_3 = torch__dynamo_compiled_autograd_ops_validate_outputs(mul_backward0, [[[None, None, device('cpu'), torch.float32], [4, 5]], [[None, None, device('cpu'), torch.float32], [4, 5]]])
        getitem_19 = validate_outputs_3[0]
        getitem_20 = validate_outputs_3[1]
        add = isograd_add_gradients(getitem_19, getitem_20)

        # SumBackward0 (NodeCall 4)
        sum_backward0 = torch__dynamo_compiled_autograd_ops_SumBackward0([getitem_17], [True], [4, 5])
        validate_outputs_4 = torch__dynamo_compiled_autograd_ops_validate_outputs(sum_backward0, [[[None, None, device('cpu'), torch.float32], [4, 5]]])
        getitem_21 = validate_outputs_4[0]

        # CompiledFunctionBackward0 (NodeCall 5)
        materialize = isograd_materialize_gradients([getitem_21], [[[None, None, device('cpu'), torch.float32], [4, 5]]])
        call_aot_bwd_prologue = torch__dynamo_compiled_autograd_call_aot_bwd_prologue([getitem_2, getitem_3, getitem_4], [], [], materialize)
        aot0_primals_1 = call_aot_bwd_prologue[0]
        aot0_primals_2 = call_aot_bwd_prologue[1]
        aot0_mm = call_aot_bwd_prologue[2]
        aot0_tangents_2 = call_aot_bwd_prologue[3]
        aot0_tanh = torch.ops.aten.tanh.default(aot0_mm)
        aot0_cos_1 = torch.ops.aten.cos.default(aot0_mm)
        aot0_mul_1 = torch.ops.aten.mul.Tensor(aot0_tangents_2, aot0_cos_1)
        aot0_transpose_2 = torch.ops.aten.transpose.int(aot0_primals_2, -1, -2)
        aot0_matmul_2 = torch.ops.aten.matmul.default(aot0_mul_1, aot0_transpose_2)
        aot0_transpose_3 = torch.ops.aten.transpose.int(aot0_primals_1, -1, -2)
        aot0_matmul_3 = torch.ops.aten.matmul.default(aot0_transpose_3, aot0_mul_1)
        aot_bwd_epilogue = isograd_aot_epilogue([getitem_21], [aot0_matmul_2, aot0_matmul_3])
        validate_outputs_5 = torch__dynamo_compiled_autograd_ops_validate_outputs(aot_bwd_epilogue, [[[None, None, device('cpu'), torch.float32], [4, 3]], [[None, None, device('cpu'), torch.float32], [3, 5]]])
        getitem_22 = validate_outputs_5[0]
        getitem_23 = validate_outputs_5[1]

        # SinBackward0 (NodeCall 6)
        sin_backward0 = torch__dynamo_compiled_autograd_ops_SinBackward0([getitem_22], [True], getitem_5)
        validate_outputs_6 = torch__dynamo_compiled_autograd_ops_validate_outputs(sin_backward0, [[[None, None, device('cpu'), torch.float32], [4, 3]]])
        getitem_24 = validate_outputs_6[0]

        # CopySlices (NodeCall 7)
        copy_slices_prologue = isograd_replay_prologue([add], [4, 5], [5, 1], [['aten.view.default', [[10, 2]], 0], ['aten.t.default', [], 0], ['aten.unbind.int', [0], 1], ['aten.slice.Tensor', [0, getitem_10, 9223372036854775807, 1], 0]])
        getitem_25 = copy_slices_prologue[0]
        getitem_26 = copy_slices_prologue[1]
        getitem_27 = copy_slices_prologue[2]
        mul_backward0_1 = torch__dynamo_compiled_autograd_ops_MulBackward0([getitem_27], [True, False], getitem_13, None, None, None)
        copy_slices_epilogue = torch__dynamo_compiled_autograd_copy_slices_epilogue([True, False], getitem_25, mul_backward0_1, getitem_26)
        validate_outputs_7 = torch__dynamo_compiled_autograd_ops_validate_outputs(copy_slices_epilogue, [[[None, None, device('cpu'), torch.float32], [4, 5]], None])
        getitem_28 = validate_outputs_7[0]

        # CopySlices (NodeCall 8)
        copy_slices_prologue_1 = torch__dynamo_compiled_autograd_copy_slices_prologue([getitem_28], [4, 5], [5, 1], 0, [getitem_11, 5], [5, 1], getitem_12)
        getitem_29 = copy_slices_prologue_1[0]
        getitem_30 = copy_slices_prologue_1[1]
        getitem_31 = copy_slices_prologue_1[2]
        mul_backward0_2 = torch__dynamo_compiled_autograd_ops_MulBackward0([getitem_31], [True, False], getitem_14, None, None, None)
        copy_slices_epilogue_1 = torch__dynamo_compiled_autograd_copy_slices_epilogue([True, False], getitem_29, mul_backward0_2, getitem_30)
        validate_outputs_8 = torch__dynamo_compiled_autograd_ops_validate_outputs(copy_slices_epilogue_1, [[[None, None, device('cpu'), torch.float32], [4, 5]], None])
        getitem_32 = validate_outputs_8[0]

        # AddBackward0 (NodeCall 9)
        add_backward0_1 = torch__dynamo_compiled_autograd_ops_AddBackward0([getitem_32], [True, True], 1, None, None)
        validate_outputs_9 = torch__dynamo_compiled_autograd_ops_validate_outputs(add_backward0_1, [[[None, None, device('cpu'), torch.float32], [4, 5]], [[None, None, device('cpu'), torch.float32], [5]]])
        getitem_33 = validate_outputs_9[0]
        getitem_34 = validate_outputs_9[1]

        # AccumulateGrad (NodeCall 10)
        call_accumulate_grad = torch__dynamo_external_utils_call_accumulate_grad(getitem_6, getitem_7, getitem_34, False)

        # CompiledFunctionBackward0 (NodeCall 11)
        materialize_1 = isograd_materialize_gradients([getitem_33], [[[None, None, device('cpu'), torch.float32], [4, 5]]])
        call_aot_bwd_prologue_1 = torch__dynamo_compiled_autograd_call_aot_bwd_prologue([getitem_5, getitem_3, getitem_8], [], [], materialize_1)
        aot0_1_primals_1 = call_aot_bwd_prologue_1[0]
        aot0_1_primals_2 = call_aot_bwd_prologue_1[1]
        aot0_1_mm = call_aot_bwd_prologue_1[2]
        aot0_1_tangents_1 = call_aot_bwd_prologue_1[3]
        aot0_1_tanh = torch.ops.aten.tanh.default(aot0_1_mm)
        aot0_1_tanh_backward_1 = torch.ops.aten.tanh_backward.default(aot0_1_tangents_1, aot0_1_tanh)
        aot0_1_transpose_4 = torch.ops.aten.transpose.int(aot0_1_primals_2, -1, -2)
        aot0_1_matmul_4 = torch.ops.aten.matmul.default(aot0_1_tanh_backward_1, aot0_1_transpose_4)
        aot0_1_transpose_5 = torch.ops.aten.transpose.int(aot0_1_primals_1, -1, -2)
        aot0_1_matmul_5 = torch.ops.aten.matmul.default(aot0_1_transpose_5, aot0_1_tanh_backward_1)
        aot_bwd_epilogue_1 = isograd_aot_epilogue([getitem_33], [aot0_1_matmul_4, aot0_1_matmul_5])
        validate_outputs_10 = torch__dynamo_compiled_autograd_ops_validate_outputs(aot_bwd_epilogue_1, [[[None, None, device('cpu'), torch.float32], [4, 3]], [[None, None, device('cpu'), torch.float32], [3, 5]]])
        getitem_35 = validate_outputs_10[0]
        getitem_36 = validate_outputs_10[1]
        add_1 = isograd_add_gradients(getitem_24, getitem_35)
        add_2 = isograd_add_gradients(getitem_23, getitem_36)

        # AccumulateGrad (NodeCall 12)
        call_accumulate_grad_1 = torch__dynamo_external_utils_call_accumulate_grad(getitem_5, None, add_1, False)

        # AccumulateGrad (NodeCall 13)
        call_accumulate_grad_2 = torch__dynamo_external_utils_call_accumulate_grad(getitem_3, getitem_9, add_2, False)

        # No stacktrace found
        _exec_final_callbacks_stub = torch__dynamo_external_utils__exec_final_callbacks_stub()
        return ()
