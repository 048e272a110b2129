create table products (
    sku   varchar(20) primary key,
    name  varchar(100) not null,
    stock int not null
);

create table orders (
    id              int primary key,
    email           varchar(254) not null,
    sku             varchar(20) not null references products,
    placed_on       date not null,
    total           decimal(8, 2) not null,
    refunded        decimal(8, 2) default 0 not null,
    tracking_number varchar(20) not null
);

create table refunds (
    id       int generated always as identity primary key,
    order_id int not null references orders,
    amount   decimal(8, 2) not null,
    reason   varchar(200) not null
);
