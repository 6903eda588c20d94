// A table that is hard to lay out: long names that start and end alike, many classes, large and tiny numbers.
const regions = ['northern', 'southern', 'eastern', 'western', 'central', 'coastal', 'highland']

export const classes = regions.flatMap((region) =>
  ['private', 'business'].map((kind) => `Complaint passed to the ${region} ${kind} debt collection agency`)
)

const measure = (what: string): string =>
  `Monthly average of the customer’s ${what} over the previous twelve months`

export const names = {
  outcome: 'What became of the complaint, as recorded by the office that handled it',
  escalated: 'Whether the complaint was escalated to the ombudsman within a year',
  refund: 'Refund that was paid to the customer in the end, in local currency',
  received: 'Day on which the complaint was received',
  balance: measure('account balance'),
  fees: measure('fees and charges'),
  rate: measure('interest rate'),
  visits: measure('branch visits'),
  product: 'Product that the complaint was mainly about, by the customer’s own account'
}

export const features = [names.balance, names.fees, names.rate, names.visits, names.product]

export function complaintsCsv(rowCount: number, seed: number, header = Object.values(names)): string {
  let state = seed
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647
  const lines = Array.from({ length: rowCount }, (_, row) => {
    const label = row % classes.length
    const balance = 1e6 * ((label % 4) + 0.9 * random()) - 1.5e6
    const fees = 3000 * (Math.floor(label / 4) + 0.9 * random())
    const isEscalated = balance / 4e6 + random() > 0.8
    const product = classes[Math.floor(9 * random())].replace('Complaint passed to', 'Account held at')
    return [
      classes[label],
      `${isEscalated ? 'Escalated' : 'Not escalated'} to the financial ombudsman within a year of the complaint`,
      (32500 + 20 * fees + 50 * row + 20000 * random()).toFixed(2),
      new Date(Date.UTC(2012, 9, 1 + row)).toISOString().slice(0, 10),
      balance.toFixed(2),
      fees.toFixed(3),
      (-0.001 * random()).toFixed(7),
      random() < 0.2 ? '' : Math.floor(9 * random()),
      product
    ]
  })
  return [header, ...lines].map((cells) => cells.map((cell) => `"${cell}"`).join()).join('\n')
}
