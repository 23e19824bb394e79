; Closures of several sizes, cycles, and stores of new objects into old ones.
(define range (n) (if (= n 0) '() (cons n (range (- n 1)))))
(define make-cell (contents)
  (lambda (new) (let ([old contents]) (begin (set contents new) old))))
(define wide (a b c d e f g) (lambda () (list7 a b c d e f g)))
(define parity (n)
  (letrec ([even (lambda (n) (if (= n 0) (list1 'even) (odd (- n 1))))]
           [odd (lambda (n) (if (= n 0) (list1 'odd) (even (- n 1))))])
    (lambda () (even n))))

; Each cell takes what the one before it held, and the first takes a new list.
(val cells (map (lambda (n) (make-cell (list1 n))) (range 30)))
(define shift (n) (foldl (lambda (cell passed) (cell passed)) (list2 n n) cells))
(val shifted-out (map shift (range 90)))

(val parities (map parity (range 20)))
(val seven (wide '(1) (range 2) 3 (list1 4) 'five (range 1) #f))

(check-expect (foldl + 0 (map car shifted-out)) 4095)
(check-expect (map (lambda (cell) (car (cell #f))) cells) (reverse (range 30)))
(check-expect ((cadr parities)) '(odd))
(check-expect (seven) '((1) (2 1) 3 (4) five (1) #f))
