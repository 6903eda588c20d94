import { expect, test } from 'vitest'
import { inUtc, scanDate, scanDateLoosely } from './parse-date'
import { formatDate } from './table'

function written(text: string, loosely = false) {
  const { dmy, offset } = (loosely ? scanDateLoosely(text) : scanDate(text))!
  return formatDate(inUtc(dmy, offset), true)
}

// oxfmt-ignore
test.each([
  '2024-03-28', '2024/3/28', '2024.03.28', '2024. 03. 28.', '2024年3月28日', '28/03/2024', '28.3.2024', '28. 3. 2024',
  '28-03-24', '28 March 2024', '28-Mar-24', '28MAR2024', '28th of March 2024', 'March 28, 2024', 'Mar. 28th 2024',
  'Thursday, March 28, 2024', 'Thu 28 Mar 2024', '28. März 2024', '28 mars 2024', '28 de marzo de 2024', '2024-Mar-28'
])('%j is a date', (text) => expect(written(text)).toBe('2024-03-28 00:00:00'))

// oxfmt-ignore
test.each([
  '2024-03-28T14:05:00', '2024-03-28 14:05', '2024-03-28T14:05:00.000Z', '2024-03-28 16:05:00+02', '2024-03-28T09:05:00-0500',
  '2024-03-28 14:05:00 UTC', '28/03/2024 2:05 PM', '28.03.2024, 14:05', '28MAR2024:14:05:00', '28MAR24:14:05:00',
  'Thu, 28 Mar 2024 15:05:00 +0100', 'Thu Mar 28 15:05:00 CET 2024', 'March 28, 2024 at 2:05 p.m.', '2024-03-28 14:05:00.0000000'
])('%j is a moment', (text) => expect(written(text)).toBe('2024-03-28 14:05:00'))

test('twelve o’clock', () => {
  expect(written('2024-03-28 12:00 AM')).toBe('2024-03-28 00:00:00')
  expect(written('2024-03-28 12 pm')).toBe('2024-03-28 12:00:00')
})

// oxfmt-ignore
test.each([
  '2023-02-29', '31/04/2024', '13/13/2024', '2024-03-28 25:00', '2024-03-28 13:00 PM', '1.2.10', '12:30', '2024-03',
  'March', 'Room 12 2024', '555-12-3456', '20240328', '45379'
])('%j is none', (text) => expect(scanDate(text)).toBeNull())

test('a column that is known to hold dates takes more forms', () => {
  expect(
    ['20240328', '45379', '2024-03', 'Mar 2024'].map((text) => written(text, true).slice(0, 10))
  ).toEqual(['2024-03-28', '2024-03-28', '2024-03-01', '2024-03-01'])
})

test('the calendar agrees with JavaScript’s', () => {
  for (let days = -150_000; days < 160_000; days += 37) {
    const moment = formatDate(days + 0.123456, true)
    if (formatDate(scanDate(moment)!.ymd, true) !== moment) expect.fail(moment)
  }
})
