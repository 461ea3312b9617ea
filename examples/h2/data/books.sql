CREATE TABLE books (title VARCHAR, author VARCHAR, published INT);
INSERT INTO books VALUES ('Emma', 'Austen', 1815), ('Persuasion', 'Austen', 1817), ('Middlemarch', 'Eliot', 1871);
