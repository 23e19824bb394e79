(define garbage (n) (while (> n 0) (begin (cons n n) (set n (- n 1)))))
(define range (n) (if (= n 0) '() (cons n (range (- n 1)))))
(define sum (x) (if (pair? x) (+ (sum (car x)) (sum (cdr x))) (if (null? x) 0 x)))
(define answer (n) (cons 'answer (cons n '())))
(define sum3 (a b c) (+ (sum a) (+ (sum b) (sum c))))
(define agree (a b) (if (= a b) a 'varies))
; Calls f 2^n times, and returns what every call returned.
(define repeat (f n)
  (if (= n 0) (f) (agree (repeat f (- n 1)) (begin (garbage n) (repeat f (- n 1))))))
