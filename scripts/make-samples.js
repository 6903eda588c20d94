// Writes the generated samples to resources/samples. The same seed gives the same files.
import { mkdirSync, writeFileSync } from 'node:fs'

let seed = 1
/** Returns a uniform number between 0 and 1, from Park and Miller's generator. */
function random() {
  seed = (seed * 48271) % 2147483647
  return seed / 2147483647
}
/** Returns a standard normal number, by the Box–Muller transform. */
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
const pick = (items) => items[Math.floor(random() * items.length)]
/** Makes one choice in each {this|or that}, from the inside out. */
function expand(pattern) {
  const next = pattern.replace(/\{([^{}]*)\}/g, (_, choices) => pick(choices.split('|')))
  return next === pattern ? next.replace(/ +/g, ' ').trim() : expand(next)
}

function write(name, header, count, rowAt) {
  const lines = [header, ...Array.from({ length: count }, (_, row) => rowAt(row).join(','))]
  writeFileSync(new URL(`../resources/samples/${name}`, import.meta.url), `${lines.join('\n')}\n`)
}

const item = '{lamp|kettle|jacket|chair|headset|blender|backpack|monitor|toaster|desk}'
const topics = {
  billing: [
    `I {was charged|have been billed|paid} {twice|too much|the full price} for {my|the} ${item}`,
    '{my|the} {invoice|receipt|statement} {shows the wrong amount|has an old address|is missing|lists a fee I do not recognise}',
    '{the|my} {discount code|voucher|gift card} {was not applied|did not work|was refused} at checkout',
    '{why|when} {was my card declined|will the payment be taken|did the price go up}'
  ],
  delivery: [
    `{my|the} {parcel|order|${item}} {has not arrived|is a week late|went to the wrong address|is still at the depot}`,
    '{the tracking page|the courier|your email} {says delivered but nothing came|has not been updated|gave no date}',
    `{can I|how do I} {change the address|choose another day|pay for faster shipping} for {my|the} {order|${item}}`,
    'the driver {left it in the rain|never rang the bell|left a card and drove off}'
  ],
  returns: [
    `{my|the} ${item} {arrived broken|stopped working|is the wrong size|is not the colour I ordered|has a part missing}`,
    `{I want to|how do I|can I} {send back|return|exchange} {this|the} ${item}`,
    '{I sent it back|the courier collected it} {last week|on Monday|a month ago} and {have had no refund|heard nothing}',
    '{the return label|the replacement} {has not arrived|will not print|never came}'
  ],
  account: [
    '{I cannot|I am unable to|it will not let me} {log in|sign in|reset my password|change my email}',
    '{the reset link|the code|the confirmation email} {has not arrived|has expired|did not work}',
    '{please|how do I} {close my account|delete my data|stop the newsletter|remove my saved card}',
    'someone {else has used|changed the address on|has locked} my {account|profile}'
  ]
}

const written = new Set()

write('support-messages.csv', 'ticket_id,channel,message,team', 900, function ticket(row) {
  const team = pick(Object.keys(topics))
  // Some messages mention a second issue, or went to the wrong team, as real ones do.
  const anyTopic = () => pick(topics[pick(Object.keys(topics))])
  const issues = [random() < 0.03 ? anyTopic() : pick(topics[team])]
  if (random() < 0.2) issues.push(anyTopic())
  if (random() < 0.3) issues.reverse()
  const body = expand(issues.join('{. Also| and|. By the way} '))
  const opening = expand('{||Hello. |Hi there. |Good morning. |Sorry to bother you. }')
  const closing = expand('{||Thanks.|Please help!|This is the second time.|What should I do?}')
  const message = `${opening} ${body[0].toUpperCase()}${body.slice(1)}. ${closing}`.trim()
  if (written.has(message)) return ticket(row)
  written.add(message)
  return [`T${1001 + row}`, pick(['email', 'email', 'chat', 'form']), message, team]
})

// Each sample starts from a seed of its own, so that a change to one leaves the others as they are.
seed = 2

/** Each of these changes a normal reading into a faulty one. */
const faults = [
  (reading) => (reading.vibration *= 2.2 + random()),
  (reading) => (reading.temperature += 18 + 10 * random()),
  (reading) => (reading.flow *= 0.35 + 0.2 * random()),
  (reading) => (reading.power *= 1.7 + 0.4 * random())
]

const header = 'reading_id,shift,speed_rpm,flow_m3h,power_kw,bearing_temp_c,vibration_mm_s,fault_found'
write('pump-readings.csv', header, 1200, (row) => {
  const shift = pick(['day', 'day', 'night'])
  const load = (shift === 'day' ? 1 : 0.85) + 0.08 * normal()
  const reading = {
    flow: 120 * load + 4 * normal(),
    power: 18 * load ** 2 + 0.8 * normal(),
    temperature: 35 + 22 * load + 2.5 * normal(),
    vibration: 2.2 * Math.exp(0.15 * normal())
  }
  const faulty = random() < 0.02
  if (faulty) pick(faults)(reading)
  const measurements = Object.values(reading).map((value) => value.toFixed(1))
  return [`R${1001 + row}`, shift, Math.round(1450 * load), ...measurements, faulty ? 'yes' : 'no']
})

seed = 3

/** Monthly contracts, new customers, calls to support and high charges raise the odds of leaving. */
function customer(number, fibreSurcharge) {
  const contract = pick(['monthly', 'monthly', 'monthly', 'one year', 'two years'])
  const service = pick(['fibre', 'fibre', 'copper', 'mobile'])
  const months = Math.ceil(random() ** 1.4 * (contract === 'monthly' ? 48 : 72))
  const charge = { fibre: 72 + fibreSurcharge, copper: 48, mobile: 28 }[service] + 9 * normal()
  const calls = Math.floor(-1.3 * Math.log(random()))
  const payment = pick(['direct debit', 'direct debit', 'card', 'invoice'])
  const logOdds =
    { monthly: -0.6, 'one year': -2.6, 'two years': -3.8 }[contract] +
    2.2 * Math.exp(-months / 8) -
    months / 30 +
    0.55 * Math.min(calls, 4) * (months < 24 ? 1.3 : 0.5) +
    (charge - 75) / 25 +
    (payment === 'invoice' ? 0.6 : 0) +
    (service === 'fibre' && contract !== 'monthly' ? fibreSurcharge / 5 : 0)
  const left = random() < 1 / (1 + Math.exp(-logOdds))
  const region = pick(['north', 'south', 'east', 'west'])
  const cells = [region, contract, service, payment, months, Math.max(9, charge).toFixed(2), calls]
  return [`C${number}`, ...cells, left ? 'yes' : 'no']
}

const customerHeader =
  'customer_id,region,contract,service,payment,months_with_us,monthly_charge,support_calls,churn'
write('customers-may.csv', customerHeader, 2000, (row) => customer(10001 + row, 0))
// In June fibre costs more, and its customers leave even from long contracts.
write('customers-june.csv', customerHeader, 2000, (row) => customer(12001 + row, 15))

seed = 4

const districts = { harbour: 1.7, 'old town': 1.35, parkside: 1.1, northgate: 0.85, millfield: 0.7 }
write(
  'house-prices.csv',
  'sale_id,district,kind,floor_m2,rooms,year_built,km_to_centre,price',
  1000,
  (row) => {
    const district = pick(Object.keys(districts))
    const kind = pick(['flat', 'flat', 'terraced', 'detached'])
    const floor = Math.round({ flat: 62, terraced: 100, detached: 160 }[kind] * Math.exp(0.33 * normal()))
    const rooms = Math.max(1, Math.round((floor / 26) * Math.exp(0.22 * normal())))
    const year = 2024 - Math.floor(120 * random() ** 1.5)
    const distance = (0.3 + 9 * random()) / districts[district]
    const age = 1 + 0.25 * ((year - 1965) / 60) ** 2
    const basePrice = 5200 * floor ** 0.9 * districts[district] * age * (floor / rooms / 26) ** 0.3
    const price = basePrice * Math.exp(-distance / 25 + (kind === 'detached' ? 0.16 : 0.08) * normal())
    return [
      `S${1001 + row}`,
      district,
      kind,
      floor,
      rooms,
      year,
      distance.toFixed(1),
      500 * Math.round(price / 500)
    ]
  }
)

seed = 5

const DAY = 86_400_000
const SHOP_OPENING = Date.UTC(2024, 0, 1)
/** The orders run through 2024, and then through January 2025. */
const SHOP_DAYS = 397
const SHOP_MONTHS = 13
const dateOfDay = (day) => new Date(SHOP_OPENING + day * DAY).toISOString().slice(0, 10)

const shoppers = Array.from({ length: 1000 }, (_, index) => ({
  id: `K${String(index + 1).padStart(4, '0')}`,
  segment: pick(['home', 'home', 'home', 'trade']),
  region: pick(['north', 'south', 'east', 'west']),
  newsletter: pick(['yes', 'no']),
  firstDay: random() < 0.65 ? 0 : Math.floor(330 * random())
}))

/**
 * A shopper orders at a steady rate until they lose interest. Late deliveries hasten that, and trade buyers stay
 * longer.
 */
function ordersOf({ id, segment, region, newsletter, firstDay }) {
  const daysApart = (segment === 'trade' ? 16 : 26) * Math.exp(0.45 * normal())
  const usualAmount = (segment === 'trade' ? 140 : 48) * Math.exp(0.35 * normal())
  const lateShare = { north: 0.22, south: 0.06, east: 0.08, west: 0.1 }[region]
  const usualChannel = pick(['web', 'web', 'app', 'phone'])
  const orders = []
  let interest = 1
  for (let day = firstDay + Math.floor(daysApart * random()); day < SHOP_DAYS;) {
    const isLate = random() < lateShare
    const amount = (usualAmount * interest * Math.exp(0.3 * normal())).toFixed(2)
    orders.push({
      day,
      cells: [id, dateOfDay(day), random() < 0.8 ? usualChannel : 'web', amount, isLate ? 1 : 0]
    })
    const risk = (isLate ? 0.3 : 0.025) * (segment === 'trade' ? 0.4 : 1) * (newsletter === 'yes' ? 0.6 : 1.3)
    if (interest < 1 && random() < 0.55) break
    if (random() < risk) interest = 0.6
    day += 1 + Math.floor((daysApart / interest) * (0.3 + 0.7 * -Math.log(random())))
  }
  return orders
}

const orders = shoppers.flatMap(ordersOf).sort((a, b) => a.day - b.day)
mkdirSync(new URL('../resources/samples/shop-orders', import.meta.url), { recursive: true })
for (let month = 0; month < SHOP_MONTHS; month++) {
  const name = new Date(Date.UTC(2024, month)).toISOString().slice(0, 7)
  const ofMonth = orders.filter(({ day }) => dateOfDay(day).startsWith(name))
  const firstNumber = 50001 + orders.indexOf(ofMonth[0])
  const path = name.startsWith('2024') ? `shop-orders/orders-${name}.csv` : `shop-orders-${name}.csv`
  write(path, 'order_id,customer_id,date,channel,amount,late', ofMonth.length, (row) => [
    firstNumber + row,
    ...ofMonth[row].cells
  ])
}
write('shop-customers.csv', 'customer_id,segment,region,newsletter', shoppers.length, (row) => {
  const { id, segment, region, newsletter } = shoppers[row]
  return [id, segment, region, newsletter]
})
