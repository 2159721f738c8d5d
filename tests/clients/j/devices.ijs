NB. Device objects, their memory managers, and the addon's independence of its user's names.

alive=: {{ 1 [ shape y }} :: 0"0

one=: 'cpu' conew 'jfire'
two=: ('cpu' ; 0) conew 'jfire'
arrays=: (A__one 1 2) , (AM__one 3 4) , (hold__one AM__one 5 6) , (AM__two 7 8) , af_randuM__one 1 ; 5 ; f32
holds '(/:~ 1 2 4 { arrays) -: /:~ managed__one '''''
holds '4 6 -: JR add__one/ 2 {. arrays'
free__one ''
holds '1 0 1 1 0 -: alive arrays'
destroy__one ''
holds '1 0 0 1 0 -: alive arrays'
holds '-. one e. conl 1'
manage__two {. arrays
unmanage__two 3 { arrays
codestroy__two ''
holds '0 0 0 1 0 -: alive arrays'

NB. A release takes all its handles or none, and the manager forgets them.
'not a live handle' fails 'R 3 0 { arrays'
holds '7 8 -: JR 3 { arrays'
R AM"1 i. 3 2
af_release_array AM 1 2
holds '0 0 0 -: (# managed '''') , (# nl_jfirearrays_ 0) , inuse '''''

older=: AM 1 2
holds '5 8 -: J result=: {{ 2 addM 3 mulM y }} scoped older'
holds '(/:~ older , result) -: /:~ managed '''''
holds '(2 4 ; 0 0) -: J&.> older (addM ; subM) scoped older'
free ''

NB. A scope outlasts many arrays, keeps what is held, and may be a device's.
busy=: {{ AM 1 [ R@AM"0 i. 1000 [ hold AM 2 [ AM 3 }}
holds '1 2 -: /:~ J managed busy scoped 0'
R managed ''
other=: 'cpu' conew 'jfire'
square=: 1 (addM__other mulM__other addM__other) scoped__other 2
holds '(, square) -: managed__other '''''
holds '0 7 -: J__other 7 (1) amendM__other 0 1'
destroy__other ''

NB. Each back end of this machine computes, takes arrays from the others, and refuses to mix them.
tries=: {{
'name id'=. y
if. 0 = id (17 b.) JF_BACKEND_SERIAL + af_get_available_backends '' do. EMPTY [ 'error' fails (quote name) , ' conew ''jfire''' return. end.
there=: name conew 'jfire'
here=: 'cpu' conew 'jfire'
holds (": id) , ' -: af_get_backend_id AM__there 1 2'
holds '(+/ i. 2 3 1) -: J sumM__there AM__there AM__here i. 2 3 1'
holds '(i. 2 3) -: J AfM__there i. 2 3'
holds '(i. 2 3) -: J AM__here AM__there i. 2 3'
mixed=: (AM__here 1 2) , AM__there 1 2
if. id ~: AF_BACKEND_CPU do. 'back end' fails 'add__here/ mixed' end.
destroy__here destroy__there ''
}}
tries&> ('cpu' ; AF_BACKEND_CPU) ; ('serial' ; JF_BACKEND_SERIAL) ; <'opencl' ; AF_BACKEND_OPENCL
tries&> ('cuda' ; AF_BACKEND_CUDA) ; <'hip' ; JF_BACKEND_HIP

locales=: conl 1
'no back end abacus' fails '''abacus'' conew ''jfire'''
'device 99' fails '(''cpu'' ; 99) conew ''jfire'''
'device 99' fails 'af_set_device 99'
holds 'locales -: conl 1'
holds '(<''base'') -: coname '''''

NB. The addon hides none of J's standard names, and a user's names hide none of its own.
holds '(,<''codestroy'') -: (nl_jfire_ '''') ([ -. -.) nl_z_ '''''
cocurrent 'rival'
coinsert 'jfire'
call=: make=: put=: operand=: keep=: dims=: add=: af_add=: 0
holds_base_ ": 3 5 7 -: JR sum i. 2 3
cocurrent 'base'

NB. Threads share the addon.
0 T. ''
0 T. ''
work=: {{ *./ y {{ (x | i. y , 3) -: JR x residue i. y , 3 }}"0 ] 1 + i. 300 }}
holds '*./ > work t. ''''"0 ] 2 3 4 5'
holds '0 0 -: (# nl_jfirearrays_ 0) , inuse '''''
