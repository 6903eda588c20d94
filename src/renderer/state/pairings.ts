// A pairing maps a column name in a file to one of the dataset's columns. The user makes pairings when updating a
// dataset or in Predict. They are stored here and shared by both features.
import { type Rename, renamesSchema } from '#core/table/read-options'
import { call } from '../bridge/client'

const MAX_PAIRINGS = 200

/** Pairings belong to a dataset, or to an imported model that has no dataset. */
type PairingOwner = { datasetId: number | null; id?: number }

const storageKey = (owner: PairingOwner): string =>
  owner.datasetId === null ? `pairings-model-${owner.id}` : `pairings-${owner.datasetId}`

/** Reads the remembered pairings, the latest first. */
export async function knownPairings(owner: PairingOwner): Promise<Rename[]> {
  const stored = await call('state.read', { key: storageKey(owner) })
  return renamesSchema.safeParse(stored).data ?? []
}

/** Stores `renames` in front of the known pairings, and removes those in `forgotten`. */
export async function rememberPairings(
  owner: PairingOwner,
  renames: Rename[],
  forgotten: Rename[] = []
): Promise<void> {
  const dropped = new Set([...renames, ...forgotten].map(({ from }) => from))
  const others = (await knownPairings(owner)).filter(({ from }) => !dropped.has(from))
  await call('state.write', { key: storageKey(owner), value: [...renames, ...others].slice(0, MAX_PAIRINGS) })
}
