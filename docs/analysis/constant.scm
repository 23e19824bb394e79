;; What the formulas assume: live data never changes, and everything else dies at once.
(define count-up (n rest)
  (if (= n 0) rest (count-up (- n 1) (cons n rest))))

(define litter (n)
  (while (> n 0)
    (begin (cons n n) (set n (- n 1)))))

(let ([kept (count-up 50000 '())])
  (begin (litter 20000000) (length kept)))
