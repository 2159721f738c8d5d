NB. jfire for J: arrays on a device, and verbs on them that follow J's primitives.
NB.
NB. The locale jfire is the default device, and the class of the others. It holds only the names that users call. The
NB. work is done in jfirecore, where a user's own names cannot hide ours.

cocurrent 'jfirecore'

NB. The folder of the script that defines the name y.
folder=: {{ ({.~ 1 + i:&'/') (4!:4 <y) {:: 4!:3 '' }}
FOLDER=: folder 'folder'

{{ 0!:0 <FOLDER,'core/',y,'.ijs' }}&> ;: 'publish library api arrays arithmetic structure order algebra verbs'

cocurrent 'jfire'

NB. The back end, the device's number on it, and the owner of managed arrays.
JFIRE_DEVICE=: 0 0 0

NB. y is a back end's name, perhaps with a device's number: 'cpu' conew 'jfire', or ('opencl';1) conew 'jfire'.
create=: {{
try. JFIRE_DEVICE=: (device_jfirecore_ y) , >: ". > coname ''
catch. 13!:8&>/ abandon_jfirecore_ coerase coname '' end.
EMPTY
}}

destroy=: codestroy=: {{
discard_jfirecore_ ({: JFIRE_DEVICE) owned_jfirecore_ MANAGED_jfirecore_ , HELD_jfirecore_
coerase (coname '') #~ (coname '') e. conl 1
}}

NB. Each verb chooses its locale's device anew, so the choice is kept there.
af_set_backend=: {{ EMPTY [ JFIRE_DEVICE=: (usable_jfirecore_ y , 0) , {: JFIRE_DEVICE }}
af_set_device=: {{ EMPTY [ JFIRE_DEVICE=: (usable_jfirecore_ ({. JFIRE_DEVICE) , y) , {: JFIRE_DEVICE }}

NB. An af_seq is a list of three numbers.
af_make_seq=: {{ 0.0 + 3 {. > y }}
af_span=: af_make_seq 1 1 0

NB. x m amend y is x m} y.
amend=: {{ (x ; <m) amended y }}
amendM=: {{ (x ; <m) amendedM y }}

NB. u scoped is u, and then releases the managed arrays that u made and did not return.
scoped=: {{
start=. JFIRE_DEVICE , now_jfirecore_ ''
result [ start prune_jfirecore_ result=. u. y
:
start=. JFIRE_DEVICE , now_jfirecore_ ''
result [ start prune_jfirecore_ result=. x u. y
}}
