drop table if exists statement, customer;

create table customer (
    id      int primary key,
    tenant  text not null,
    number  text not null,
    name    text not null,
    adviser text not null,
    balance int default 0 not null,
    unique (tenant, number)
);

create table statement (
    id          int primary key,
    customer_id int not null references customer,
    title       text not null
);
