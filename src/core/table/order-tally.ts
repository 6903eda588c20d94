import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { type DateCell } from './parse-date'
import { type DateOrder, dateOrders } from './read-options'

/** Counts how many of a column's cells are valid dates in each order of day, month and year. */
export class OrderTally {
  readonly readable = { dmy: 0, mdy: 0, ymd: 0 }
  /** How many cells depend on the order. */
  orderDependentCount = 0
  /** The dates that are valid both day first and month first, stored as parsed day first. */
  private readonly swappable = new Set<number>()

  add(cell: DateCell, count = 1): void {
    if (cell.dependsOnOrder) {
      this.orderDependentCount += count
      if (!Number.isNaN(cell.dmy) && !Number.isNaN(cell.mdy)) this.swappable.add(Math.floor(cell.dmy))
    }
    if (!Number.isNaN(cell.dmy)) this.readable.dmy += count
    if (!Number.isNaN(cell.mdy)) this.readable.mdy += count
    if (!Number.isNaN(cell.ymd)) this.readable.ymd += count
  }

  /** The number of cells that are valid in the best order. */
  get mostReadable(): number {
    return Math.max(...Object.values(this.readable))
  }

  /** The orders in which the most cells are valid. */
  get bestOrders(): DateOrder[] {
    const { mostReadable } = this
    return dateOrders.filter((order) => this.readable[order] === mostReadable)
  }

  /** The order that the cells determine, or undefined if day first and month first tie. Year first never wins a tie. */
  get provenOrder(): DateOrder | undefined {
    const { bestOrders } = this
    return bestOrders.includes('dmy') && bestOrders.includes('mdy') ? undefined : bestOrders[0]
  }

  /**
   * The order in which the ambiguous dates form a monthly series, if any. The other order would be less plausible: it
   * would give the first days of the same month in every year, or a run of days that ends exactly on the 12th.
   */
  get monthlyOrder(): DateOrder | undefined {
    const dates = Array.from(this.swappable, (days) => new Date(days * MILLISECONDS_PER_DAY))
    const countDistinct = (part: (date: Date) => number): number => new Set(dates.map(part)).size
    const firstPartCount = countDistinct((date) => date.getUTCDate())
    const secondPartCount = countDistinct((date) => date.getUTCMonth())
    const yearCount = countDistinct((date) => date.getUTCFullYear())
    // In a monthly series the day is constant, and the part that varies is the month.
    const dayCount = Math.min(firstPartCount, secondPartCount)
    const monthCount = Math.max(firstPartCount, secondPartCount)
    const minMonthCount = yearCount > 1 ? 2 : 12
    if (dayCount !== 1 || monthCount < minMonthCount) return undefined
    return firstPartCount === 1 ? 'dmy' : 'mdy'
  }
}
