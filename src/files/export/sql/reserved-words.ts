/** Words that could name a column or a table, but that some database reserves. They need quotes. */
export const reservedWords = new Set(
  `account add all alter and any array as asc at backup before begin between both break browse by call case cast change
  check close collate column commit condition connection constraint continue create cross cube current cursor database
  date day dec decimal declare default delete desc describe distinct double drop dump else end except exists exit external
  false fetch file float for foreign from full function grant group grouping groups hash having identity if in increment
  index inner insert int integer intersect interval into is issue join key keys kill lateral leading leave left like
  limit lines load lock long lookup loop match merge minus mod national natural new no not null numeric of off offset on
  open option or order organization out outer over partition percent pivot plan precision primary print procedure public
  qualify range rank read real references release rename repeat replace restore return right row rows rule sample save
  schema select set show signal some start statistics system table then to top transaction trigger true union unique
  update usage use user using values view when where while window with within write`.split(/\s+/)
)
