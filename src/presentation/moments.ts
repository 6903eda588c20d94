/** Writes a time as "3 May 14:10", on the local clock. The year is added if it is not the present one. */
export function formatMoment(milliseconds: number): string {
  const moment = new Date(milliseconds)
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  const day = moment.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year })
  return `${day} ${moment.toLocaleTimeString('en-GB', { hour: '2-digit', minute: '2-digit' })}`
}
