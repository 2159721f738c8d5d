NB. The generated verbs of the C API.

exported=: <;._2 (2!:0) 'nm -D --defined-only --format=just-symbols "' , LIBRARY_jfirecore_ , '" | grep -v ^jfire_'
holds '250 < # exported'
holds '0 = # exported -. nl_jfire_ 3'
holds '2 512 6 3 4 -: f64 , AF_MAT_SYM , AF_TOPK_STABLE_MAX , JF_HERMITIAN , AF_MAX_DIMS'

a=: AM 3 1 2.5
holds '6 2 5 -: JR af_add a , a , 0'
holds '(6.5 ; 0) -: af_sum_all a'
holds '(1 2.5 3 ; 1 2 0) -: J&.> jf_sort_indexM a , 0 1'
holds '(3 2 $ 1.5) -: JR af_constant 1.5 ; 2 ; 2 3 ; f32'
holds '(f64 , 1 0) -: (af_get_type , af_is_double , af_is_empty) a'
holds '3 1 2.5 3 1 2.5 -: JR af_join_many 0 ; 2 ; a , a'
holds '3 2.5 -: JR af_index a ; 1 ; af_make_seq 0 2 2'
holds '3 1 2.5 -: af_get_data_ptr (3 # 0.5) ; a'
holds '16.25 -: JR jf_einsum ''i,i->'' ; 2 ; a , a'
holds '''Success'' -: af_err_to_string 0'
holds '''2.50'' +./@E. af_array_to_string ''a'' ; a ; 2 ; 0'
holds '5000000000 -: af_get_seed af_set_seed 5000000000'

NB. Given all of its C arguments, a function may read its outputs.
holds '(a , a) -: af_eval_multiple 2 ; a , a'
c=: AM 1 1 $ 100.0
holds '(1 1 $ 116.25) -: J af_gemm c ; AF_MAT_TRANS ; AF_MAT_NONE ; (,1.0) ; a ; a ; ,1.0'
holds '1 2.5 3 -: J {.@> {. jf_uniqueM 0 ; (<0) ; (<0) ; a'

NB. A handle that is not an array's is a plain number, and an address is boxed.
engine=: af_create_random_engine AF_RANDOM_ENGINE_THREEFRY , 7
holds '7 -: af_random_engine_get_seed engine'
af_release_random_engine engine
indexers=: af_create_indexers ''
af_set_seq_param_indexer (<indexers) ; 1 ; 2 ; 1 ; 0 ; 0
holds '1 2.5 -: JR af_index_gen a ; 1 ; <<indexers'
af_release_indexers indexers
af_free_device_v2 af_alloc_device_v2 64
'one number is needed' fails 'af_free_host 1 2 3'
'one number is needed' fails 'af_device_array 1 2 3 ; 1 ; 3 ; s64'

af_transpose_inplace (t=: AM i. 2 3) , 0
holds '(|: i. 2 3) -: J t'

integers=: AM i. 3
'af_matmul: ' fails 'af_matmul a , integers , 0 0'
'length error: 2 arguments are given for 3 inputs' fails 'af_add a , a'
'32 bits' fails 'af_sum a , 2 ^ 32x'
'domain error' fails 'af_sum ''ab'''
'domain error' fails 'af_sum a ; <<1'
'is null' fails 'af_sin 0'
