<script setup lang="ts">
// The manual inside the window: its contents and a search box, and beside them a page or the search's results.
import { computed, ref, toRef } from 'vue'
import { quoted } from '#core/phrases'
import { manual } from '../state/manual'
import ModalDialog from '../ui/ModalDialog.vue'
import SearchBox from '../ui/SearchBox.vue'
import ManualPage from './ManualPage.vue'
import { listContents } from './pages'
import { searchManual, wordsOf } from './search'

const contents = listContents()
const query = toRef(manual, 'query')
/** What the reader looked at before, the latest last. */
const history = ref<{ address: string; query: string }[]>([])

const results = computed(() => (wordsOf(query.value).length > 0 ? searchManual(query.value) : null))
const currentPage = computed(() => (results.value ? null : manual.address.split('#')[0]))

function open(address: string): void {
  history.value.push({ address: manual.address, query: query.value })
  manual.address = address
  query.value = ''
}

function goBack(): void {
  const earlier = history.value.pop()
  if (!earlier) return
  manual.address = earlier.address
  query.value = earlier.query
}
</script>

<template>
  <ModalDialog title="Manual" size="large" dismiss="Close" @close="manual.isOpen = false">
    <div class="row stretch gap-14 grow">
      <div class="side stack flex-none">
        <div class="row flex-none">
          <SearchBox v-model="query" class="grow" label="Search the manual" placeholder="Search" />
          <button class="button" :aria-disabled="history.length === 0" @click="goBack">Back</button>
        </div>
        <nav class="stack grow scrolls" aria-label="Contents">
          <div v-for="{ heading, pages } in contents" :key="heading">
            <h3 class="small muted">{{ heading }}</h3>
            <ul>
              <li v-for="{ address, title } in pages" :key="address">
                <button :aria-current="address === currentPage && 'page'" @click="open(address)">
                  {{ title }}
                </button>
              </li>
            </ul>
          </div>
        </nav>
      </div>
      <ManualPage v-if="!results" :address="manual.address" @open="open" />
      <p v-else-if="results.length === 0" class="muted breaks" role="status">
        No passage has all the words of {{ quoted(query) }}. Try fewer words.
      </p>
      <ul v-else class="results grow scrolls" aria-label="Search results">
        <li v-for="({ address, place, text }, index) in results" :key="index">
          <button class="link" @click="open(address)">{{ place }}</button>
          <p class="breaks">{{ text }}</p>
        </li>
      </ul>
    </div>
  </ModalDialog>
</template>

<style scoped>
.side {
  width: 230px;
  padding-right: 14px;
  border-right: 1px solid var(--line);
}
nav button {
  width: 100%;
  padding: 3px 8px;
  border-radius: 4px;
  outline-offset: -2px;
  text-align: left;
}
nav button:hover,
nav [aria-current='page'] {
  background: var(--accent-soft);
}
.results li {
  max-width: 780px;
  margin: 0 3px 12px;
}
.results .link {
  min-height: 24px;
  font-weight: 600;
}
</style>
