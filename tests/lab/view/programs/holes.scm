; Leaves holes of one cell, and then allocates closures, which need two.
(val kept '())
(val i 0)
(while (< i 20) (begin (set kept (cons i kept)) (cons i i) (set i (+ i 1))))
(define make (x) (lambda () x))
(val f 0)
(while (< i 170) (begin (set f (make i)) (set i (+ i 1))))
