insert into customer (id, tenant, number, name, adviser) values
    (1, 'north', 'C-1', 'Nora', 'alice'),
    (2, 'north', 'C-2', 'Nils', 'bob'),
    (3, 'south', 'C-1', 'Sofia', 'alice');

insert into statement (id, customer_id, title) values
    (1, 1, 'Nora in May'),
    (2, 1, 'Nora in June'),
    (3, 2, 'Nils in May'),
    (4, 3, 'Sofia in May');
