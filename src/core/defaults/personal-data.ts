// E-mail addresses, telephone numbers and people's names. A model would copy them into its file, its SQL and its report.
import { type Column, hasLevels, type NumberColumn } from '../table/table'
import { anyWord, wordsOf } from './column-names'
import { commonNames } from './common-names'

const JUDGED_CELLS = 200
const LONGEST_CELL = 100

const EMAIL = /[^\s@]@[^\s@]+\.\p{L}{2,}/u
const PHONE_CHARACTERS = /^\+?[\d\s()./-]+( ?(x|ext\.?) ?\d+)?$/i
/** A country or area code, or three groups of digits. Two groups could be a band, such as 1000-2000. */
const PHONE_LAYOUT = /^[+(0]|^\d{1,4}([ .-])\d{2,4}\1\d{2,4}|^\d{3}-\d{4}$/
const DATE_LAYOUT = /^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4})$/
const PHONE_NAME = anyWord(
  '(tele|cell|mobile)?phone tel telefon(o|nummer)? téléphone mobile handy fax msisdn'
)

/** Up to six words of letters, as in "Smith, Mrs. Mary-Ann (Polly)". */
const NAME_LAYOUT = /^\p{L}[\p{L}\p{M}'’.,-]*( ["(]?\p{L}[\p{L}\p{M}'’.,")-]*){0,5}$/u
const TITLE = /(^|, )(mr|mrs|ms|miss|dr|herr|frau|mme|mlle|sra?)\.? \p{L}/iu
/** A header that can only mean a person's name. */
const PERSON_HEADER =
  /(^| )((first|last|given|family|middle|maiden|full|patient|customer|employee|student|contact|user) ?name|surname|forename|vorname|nachname|prénom|apellidos?)$/
/** A header that often does. */
const LIKELY_PERSON_HEADER = anyWord('name nom nombre contact owner manager rep agent doctor author person')
/** Firms and places are often named after people. */
const NOT_A_PERSON = anyWord(
  'inc ltd llc gmbh corp co plc sons san santa st saint fort port lake county street road'
)

export function holdsPersonalData(column: Column): boolean {
  if (column.type === 'number') return holdsPhoneDigits(column)
  if (!hasLevels(column)) return false
  const cells = evenlySpaced(column.levels).map((level) => level.trim().slice(0, LONGEST_CELL))
  const header = wordsOf(column.name)
  return (
    shareOf(cells, (cell) => EMAIL.test(cell) && cell.split(' ').length <= 4) >= 0.3 ||
    shareOf(cells, (cell) => isPhoneNumber(cell, PHONE_NAME.test(header))) >= 0.5 ||
    arePeoplesNames(cells, header)
  )
}

function evenlySpaced<Cell>(cells: ArrayLike<Cell>): Cell[] {
  const length = Math.min(JUDGED_CELLS, cells.length)
  return Array.from({ length }, (_, at) => cells[Math.floor((at * cells.length) / length)])
}

function shareOf<Cell>(cells: Cell[], test: (cell: Cell) => boolean): number {
  return cells.filter(test).length / cells.length
}

function isPhoneNumber(cell: string, isNamedSo: boolean): boolean {
  if (!PHONE_CHARACTERS.test(cell) || DATE_LAYOUT.test(cell)) return false
  const digits = cell.replace(/\D/g, '').length
  // A short code with a leading zero is more likely a product's.
  const leastDigits = isNamedSo || /\D/.test(cell) ? 7 : 10
  return digits >= leastDigits && digits <= 20 && (isNamedSo || PHONE_LAYOUT.test(cell))
}

/** A telephone number that was saved as bare digits. Amounts of that size vary in length, or are rounded. */
function holdsPhoneDigits({ name, values }: NumberColumn): boolean {
  const first = values.find((value) => !Number.isNaN(value)) ?? 0
  if (first < 1e6) return false
  const cells = evenlySpaced(values).filter((value) => !Number.isNaN(value))
  if (!cells.every((value) => Number.isInteger(value) && value >= 1e6)) return false
  if (PHONE_NAME.test(wordsOf(name))) return true
  const digits = String(first).length
  const isUnixTime = (digits === 10 || digits === 13) && cells.every((value) => String(value).startsWith('1'))
  return (
    digits >= 10 &&
    !isUnixTime &&
    new Set(cells).size >= 20 &&
    cells.every((value) => String(value).length === digits) &&
    shareOf(cells, (value) => value % 10 === 0) < 0.3
  )
}

function arePeoplesNames(cells: string[], header: string): boolean {
  if (shareOf(cells, (cell) => NAME_LAYOUT.test(cell)) < 0.7) return false
  if (PERSON_HEADER.test(header)) return true
  const namedShare = shareOf(cells, holdsCommonName)
  if (LIKELY_PERSON_HEADER.test(header)) return namedShare >= 0.15
  return cells.length >= 3 && namedShare >= (cells.length < 10 ? 0.6 : 0.3)
}

function holdsCommonName(cell: string): boolean {
  const words = wordsOf(cell.normalize('NFD').replace(/\p{M}/gu, ''))
  if (NOT_A_PERSON.test(words)) return false
  return TITLE.test(cell) || words.split(' ').some((word) => commonNames.has(word))
}
