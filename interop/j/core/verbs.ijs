NB. The public verbs. Each group has the sentences of its monad and its dyad, in which VERB stands for the name.

cocurrent 'jfirecore'

NB. Publishes the verbs y, which give arrays, and their forms with an M.
verbs=: {{
for_name. ;: y do. (> name) 'keep' both rplc&('VERB' ; name)&.> boxopen x end.
EMPTY
}}

('d bring y' ; '(d , whole atom x) store y') verbs 'A'
'(d , f32) store y' verbs 'Af'
'(d , f64) store y' verbs 'Ad'
'(d , s32) store y' verbs 'As'
'VERB y' verbs 'iota random dense'

'VERB operand y' verbs 'negate not magnitude signum floor ceiling conjugate real imag ' , FUNCTIONS
'VERB operand y' verbs 'ravel reverse indices det sparse'
('' ; '(y beside x) VERB x beside y') verbs 'add sub mul div pow residue min max lt le gt ge eq ne and or complex'
('' ; '(y beside x) VERB x beside y') verbs 'append mp'
('VERB operand y' ; '(y beside x) VERB x beside y') verbs 'mdiv'
('_ VERB operand y' ; 'x VERB operand y') verbs 'sum product minimum maximum all any mean sums products minima maxima'
('_ VERB operand y' ; 'x VERB operand y') verbs 'sortup sortdown gradeup gradedown'
('VERB operand y' ; 'x VERB operand y') verbs 'head behead transpose'
('' ; 'x VERB operand y') verbs 'reshape rotate'
('' ; 'x VERB&operand y') verbs 'from copy'
('' ; 'x VERB y') verbs 'amended merge'

'J' publish 'fetches y'
'R' publish 'discard live y'
'JR' publish 'noun [ discard live y [ noun=. fetches y'
'eval' publish 'evaluate y'
'shape' publish '}. lookup visit integer y'
'dtype' publish 'typeof lookup visit integer y'

'manage' publish '(({: d) , MANAGED) mark y'
'hold' publish '(({: d) , HELD) mark y'
'unmanage' publish '(({: d) , MANUAL) mark y'
'managed' publish 'x: ({: d) owned MANAGED , HELD'
'free' publish 'discard ({: d) owned MANAGED'
