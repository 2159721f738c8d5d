NB. Errors, and the frame that every public verb shares.

cocurrent 'jfirecore'

'DOMAIN INDEX LENGTH LIMIT RANK MEMORY'=: 3 6 9 10 14 22

NB. Each of J's threads runs our verbs in a locale of its own, which has the call's temporary arrays and its error.
WORKSPACES=: {{ w [ ('jfirecore';'z') copath w=. <'jfirethread' , ": y }}"0 i. 1 + {: 8 T. ''
TEMPORARIES=: i. 0
CAUSE=: ''

NB. Signals the J error x, with the cause y.
fail=: {{ 13!:8 x [ CAUSE=: y }}

NB. Cleans up after an error, and gives its message and number.
abandon=: {{
number=. 13!:11 ''
message=. ((<: number) {:: 9!:8 '') , ((0 < # CAUSE) # ': ') , CAUSE
CAUSE=: ''
sweep ''
message ; number
}}

NB. The lines of one valence, from its sentence. In that, d is the device.
valence=: {{
enter=. 'd=. JFIRE_DEVICE' ; 'cocurrent WORKSPACES_jfirecore_ {~ {. 3 T. 0 $ 0' ; 'try. choose d'
(0 < # y) # enter , y ; 'catch. 13!:8&>/ abandon 0 end.'
}}

NB. Defines the public verb x from the sentences y: a monad's, and perhaps a dyad's. Either may be empty.
publish=: {{
'monad dyad'=. 2 {. boxopen y
(x , '_jfire_')=: 3 : ((valence monad) , (0 < # dyad) # (,':') ; valence dyad)
EMPTY
}}

NB. The same for sentences whose results are given to the verb m, which keeps arrays. With an M, x manages them.
both=: {{
for_form. '';'M' do.
  keeper=. '(({: d) , ' , (form_index {:: 'MANUAL';'MANAGED') , ') ' , m , ' '
  (x , > form) publish (keeper&,)^:(0 < #)&.> boxopen y
end.
EMPTY
}}
