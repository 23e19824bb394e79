;; Survivors with a dead cell between each two, and then closures, which fit no such hole.
(define perforate (n kept doomed)
  (if (= n 0)
      kept
      (perforate (- n 1) (cons n kept) (cons n doomed))))

(define adder (a b) (lambda () (+ a b)))

(define litter-closures (n)
  (while (> n 0)
    (begin (adder n n) (set n (- n 1)))))

(let ([kept (perforate 50000 '() '())])
  (begin (litter-closures 10000000) (length kept)))
