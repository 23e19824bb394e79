; Merge sort, whose live data rises and falls.
(define numbers (n seed)
  (if (= n 0) '() (cons seed (numbers (- n 1) (mod (+ (* seed 75) 74) 65537)))))
(define every-other (xs)
  (if (null? xs) '() (cons (car xs) (if (null? (cdr xs)) '() (every-other (cddr xs))))))
(define merge (xs ys)
  (if (null? xs)
      ys
      (if (null? ys)
          xs
          (if (< (car ys) (car xs))
              (cons (car ys) (merge xs (cdr ys)))
              (cons (car xs) (merge (cdr xs) ys))))))
(define sort (xs)
  (if (null? (cdr xs)) xs (merge (sort (every-other xs)) (sort (every-other (cdr xs))))))
(define sorted? (xs)
  (if (null? (cdr xs)) #t (if (> (car xs) (cadr xs)) #f (sorted? (cdr xs)))))

(val unsorted (numbers 3000 1))
(val result (sort unsorted))

(check-assert (sorted? result))
(check-expect (length result) 3000)
(check-expect (foldl + 0 result) (foldl + 0 unsorted))
