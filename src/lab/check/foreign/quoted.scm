(define constant () '(1 2 (3 4 ((5)))))
(define maker (n) (lambda () (if (> n 0) (cons n '(10 20 30)) '())))
(val made (maker 7))
(define step () (begin (garbage 4) (+ (sum (constant)) (sum (made)))))
