; Lists, sharing and quoted data.
(define range (low high) (if (> low high) '() (cons low (range (+ low 1) high))))
(define sum (xs) (foldl + 0 xs))
(define tree (depth) (if (= depth 0) 1 (let ([half (tree (- depth 1))]) (cons half half))))
(define leaves (t) (if (pair? t) (+ (leaves (car t)) (leaves (cdr t))) t))
(define quoted () '(a (b -1) ((c)) #t))

(val xs (range 1 60))
(val shared (tree 10))
(val table (foldl (lambda (x table) (bind (mod x 7) (list2 x xs) table)) '() xs))

(check-expect (sum (map (lambda (x) (* x x)) xs)) 73810)
(check-expect (reverse (reverse xs)) (range 1 60))
(check-expect (sum (append xs (filter (lambda (x) (> x 50)) xs))) 2385)
(check-expect (leaves shared) 1024)
(check-expect (find 3 table) (list2 59 xs))
(check-expect (quoted) (list4 'a (list2 'b -1) (list1 (list1 'c)) #t))
