// Detects e-mail addresses, telephone numbers and people's names. Such columns are excluded by default, because their
// values would be copied into the model file, the exported SQL and the report.
import { type Column, hasLevels, type NumberColumn } from '../table/table'
import { anyWord, wordsOf } from './column-names'
import { commonNames } from './common-names'

const SAMPLED_CELLS = 200
const MAX_CELL_LENGTH = 100

const EMAIL = /[^\s@]@[^\s@]+\.\p{L}{2,}/u
const PHONE_CHARACTERS = /^\+?[\d\s()./-]+( ?(x|ext\.?) ?\d+)?$/i
/**
 * A telephone number has a country or area code, or three groups of digits. Two groups could be a band, such as
 * 1000-2000.
 */
const PHONE_LAYOUT = /^[+(0]|^\d{1,4}([ .-])\d{2,4}\1\d{2,4}|^\d{3}-\d{4}$/
const DATE_LAYOUT = /^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4})$/
const PHONE_NAME = anyWord(
  '(tele|cell|mobile)?phone tel telefon(o|nummer)? téléphone mobile handy fax msisdn'
)

/** A name is up to six words of letters, as in "Smith, Mrs. Mary-Ann (Polly)". */
const NAME_LAYOUT = /^\p{L}[\p{L}\p{M}'’.,-]*( ["(]?\p{L}[\p{L}\p{M}'’.,")-]*){0,5}$/u
const TITLE = /(^|, )(mr|mrs|ms|miss|dr|herr|frau|mme|mlle|sra?)\.? \p{L}/iu
/** A header that can only mean a person's name. */
const PERSON_HEADER =
  /(^| )((first|last|given|family|middle|maiden|full|patient|customer|employee|student|contact|user) ?name|surname|forename|vorname|nachname|prénom|apellidos?)$/
/** A header that often means a person's name. */
const LIKELY_PERSON_HEADER = anyWord('name nom nombre contact owner manager rep agent doctor author person')
/** Firms and places are often named after people. */
const NOT_A_PERSON = anyWord(
  'inc ltd llc gmbh corp co plc sons san santa st saint fort port lake county street road'
)

/** The share of a column's cells that must look like each kind of personal data. */
const minShares = {
  emails: 0.3,
  phones: 0.5,
  nameLayouts: 0.7,
  commonNames: 0.3,
  commonNamesUnderHint: 0.15,
  commonNamesAmongFew: 0.6
}
/** A cell with more words than this is free text that mentions an address, and is not counted as an address. */
const MAX_WORDS_WITH_EMAIL = 4
/**
 * Without a hint from the header, recognising names needs this many cells. Below `FEW_CELLS`, a higher share must be
 * common names.
 */
const MIN_CELLS = 3
const FEW_CELLS = 10

const MIN_PHONE_DIGITS = 7
/** The minimum digits without a telephone header or punctuation. A shorter number is more likely a product code. */
const MIN_BARE_PHONE_DIGITS = 10
const MAX_PHONE_DIGITS = 20
const SMALLEST_PHONE_NUMBER = 10 ** (MIN_PHONE_DIGITS - 1)
const MIN_DISTINCT_PHONES = 20
/** If at least this share of the numbers end in 0, they are rounded amounts and not telephone numbers. */
const ROUNDED_SHARE = 0.3
/** The number of digits of a Unix time in seconds and in milliseconds. */
const UNIX_TIME_DIGITS = [10, 13]

export function holdsPersonalData(column: Column): boolean {
  if (column.type === 'number') return holdsPhoneDigits(column)
  if (!hasLevels(column)) return false
  const cells = evenlySpaced(column.levels).map((level) => level.trim().slice(0, MAX_CELL_LENGTH))
  const header = wordsOf(column.name)
  return (
    shareOf(cells, isEmailAddress) >= minShares.emails ||
    shareOf(cells, (cell) => isPhoneNumber(cell, PHONE_NAME.test(header))) >= minShares.phones ||
    arePeoplesNames(cells, header)
  )
}

function evenlySpaced<Cell>(cells: ArrayLike<Cell>): Cell[] {
  const length = Math.min(SAMPLED_CELLS, cells.length)
  return Array.from({ length }, (_, at) => cells[Math.floor((at * cells.length) / length)])
}

function shareOf<Cell>(cells: Cell[], test: (cell: Cell) => boolean): number {
  return cells.filter(test).length / cells.length
}

function isEmailAddress(cell: string): boolean {
  return EMAIL.test(cell) && cell.split(' ').length <= MAX_WORDS_WITH_EMAIL
}

function isPhoneNumber(cell: string, hasPhoneHeader: boolean): boolean {
  if (!PHONE_CHARACTERS.test(cell) || DATE_LAYOUT.test(cell)) return false
  const digitCount = cell.replace(/\D/g, '').length
  const hasPunctuation = /\D/.test(cell)
  const minDigits = hasPhoneHeader || hasPunctuation ? MIN_PHONE_DIGITS : MIN_BARE_PHONE_DIGITS
  if (digitCount < minDigits || digitCount > MAX_PHONE_DIGITS) return false
  return hasPhoneHeader || PHONE_LAYOUT.test(cell)
}

/** True for telephone numbers stored as plain numbers. Unlike them, large amounts vary in length or are rounded. */
function holdsPhoneDigits({ name, values }: NumberColumn): boolean {
  const first = values.find((value) => !Number.isNaN(value)) ?? 0
  if (first < SMALLEST_PHONE_NUMBER) return false
  const cells = evenlySpaced(values).filter((value) => !Number.isNaN(value))
  if (!cells.every((value) => Number.isInteger(value) && value >= SMALLEST_PHONE_NUMBER)) return false
  if (PHONE_NAME.test(wordsOf(name))) return true
  const digitCount = String(first).length
  const areUnixTimes =
    UNIX_TIME_DIGITS.includes(digitCount) && cells.every((value) => String(value).startsWith('1'))
  return (
    digitCount >= MIN_BARE_PHONE_DIGITS &&
    !areUnixTimes &&
    new Set(cells).size >= MIN_DISTINCT_PHONES &&
    cells.every((value) => String(value).length === digitCount) &&
    shareOf(cells, (value) => value % 10 === 0) < ROUNDED_SHARE
  )
}

function arePeoplesNames(cells: string[], header: string): boolean {
  if (shareOf(cells, (cell) => NAME_LAYOUT.test(cell)) < minShares.nameLayouts) return false
  if (PERSON_HEADER.test(header)) return true
  const commonShare = shareOf(cells, holdsCommonName)
  if (LIKELY_PERSON_HEADER.test(header)) return commonShare >= minShares.commonNamesUnderHint
  if (cells.length < MIN_CELLS) return false
  return commonShare >= (cells.length < FEW_CELLS ? minShares.commonNamesAmongFew : minShares.commonNames)
}

function holdsCommonName(cell: string): boolean {
  const withoutAccents = cell.normalize('NFD').replace(/\p{M}/gu, '')
  const words = wordsOf(withoutAccents)
  if (NOT_A_PERSON.test(words)) return false
  return TITLE.test(cell) || words.split(' ').some((word) => commonNames.has(word))
}
