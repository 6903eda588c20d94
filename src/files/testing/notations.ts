// Columns of numbers and of dates, each written in one of the notations that exported SQL reads.
const rows = Array.from({ length: 40 }, (_, row) => row)
const amounts = rows.map((row) => (row % 7 === 3 ? -1 : 1) * (12.5 + 311.25 * row))
const inLocale = (locale: string, amount: number) =>
  Math.abs(amount).toLocaleString(locale, { minimumFractionDigits: 2 })
const sign = (amount: number) => (amount < 0 ? '-' : '')

export const writtenNumbers: string[][] = [
  (amount: number) => `USD ${sign(amount)}${inLocale('en', amount)}`,
  (amount: number) => `${sign(amount)}${inLocale('de', amount)} EUR`,
  (amount: number) => `kr. ${sign(amount)}${inLocale('de', amount)}`,
  (amount: number) => `${sign(amount)}${inLocale('fr', amount)} zł`,
  (amount: number) => `CHF ${inLocale('en', amount).replace(',', "'")}${sign(amount)}`,
  (amount: number) => (amount < 0 ? `($${inLocale('en', amount)})` : `$${inLocale('en', amount)}`),
  (amount: number) => `${amount / 1000}%`,
  (amount: number) =>
    `${sign(amount)}${Math.floor(Math.abs(amount) / 60)}:${10 + ((Math.abs(amount) % 7) | 0)}:07.5`,
  (amount: number) => `${1 + ((Math.abs(amount) % 12) | 0)}:45 ${amount % 2 > 1 ? 'AM' : 'pm'}`
].map((write) => amounts.map(write))

const dates = rows.map((row) => {
  const date = new Date(Date.UTC(2023, 0, 1 + 17 * row))
  const name = date.toLocaleString('en', { month: 'long', timeZone: 'UTC' })
  return {
    day: date.getUTCDate(),
    month: date.getUTCMonth() + 1,
    name,
    short: name.slice(0, 3),
    year: date.getUTCFullYear()
  }
})
type DateParts = (typeof dates)[number]

export const writtenDates: string[][] = [
  ({ day, short, year }: DateParts) => `${day}-${short}-${year}`,
  ({ day, short, year }: DateParts) =>
    `${String(day).padStart(2, '0')}-${short}-${year - 2000} 14:${day + 10}`,
  ({ day, short, year }: DateParts) => `${day}${short.toUpperCase()}${year}`,
  ({ day, name, year }: DateParts) => `${day} ${name} ${year}`,
  ({ day, name, year }: DateParts) => `${name} ${day}, ${year} 2:05 PM`,
  ({ day, month, year }: DateParts) => `${day}.${month}.${year}`,
  ({ day, month, year }: DateParts) => `${year}-${month}-${day}T07:30:00${day % 2 ? '+10:00' : '-03'}`
].map((write) => dates.map(write))
