<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatNumber } from '#presentation/numbers'
import { sideNames, wordsCaption } from '#presentation/words'
import { useQuery } from '../../bridge/use-request'
import ClassMark from '../../charts/ClassMark.vue'
import { stylesByName } from '../../charts/class-style'
import NameText from '../../ui/NameText.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SearchBox from '../../ui/SearchBox.vue'
import { classNames } from '../../model-state/classes'

/** With more sides than this, each lists fewer words, and they can be searched. */
const FEW_SIDES = 4
const FEWER_WORDS = 10

const props = defineProps<{ model: ModelSummary }>()

const request = useQuery('explain.words', () => ({ modelId: props.model.id }), { onlyOnShow: true })
const names = computed(() => sideNames(props.model.fittedTarget))
const looks = computed(() => stylesByName(classNames(props.model)))
const search = ref('')

const tables = computed(() =>
  (request.value ?? []).map(({ feature, sides }) => ({
    feature,
    lines: sides
      .map((words, side) => ({
        name: names.value[side],
        words: words.slice(0, sides.length > FEW_SIDES ? FEWER_WORDS : undefined)
      }))
      .filter(({ name, words }) =>
        [name, ...words.map(({ word }) => word)].some((text) =>
          text?.toLowerCase().includes(search.value.toLowerCase())
        )
      )
  }))
)
</script>

<template>
  <RequestFrame :request="request">
    <section v-for="{ feature, lines } in tables" :key="feature" class="stack gap-6">
      <div class="row">
        <div class="grow">
          <h3>The words of “{{ feature }}” that speak most for…</h3>
          <p class="small muted">{{ wordsCaption(model.kernel) }}</p>
        </div>
        <SearchBox v-if="names.length > FEW_SIDES" v-model="search" label="Find a class or a word" />
      </div>
      <table class="table words" :aria-label="`Telling words of ${feature}`">
        <tbody>
          <tr v-for="{ name, words } in lines" :key="name">
            <th scope="row" :title="name">
              <span class="row gap-6"><ClassMark :look="looks.get(name)" /><NameText :name /></span>
            </th>
            <td>
              <ol>
                <li
                  v-for="{ word, weight } in words"
                  :key="word"
                  :class="{ heavy: weight > 0.75 * words[0].weight }"
                  :title="`Weight ${formatNumber(weight, 3)}`"
                >
                  <bdi>{{ word }}</bdi>
                </li>
              </ol>
            </td>
          </tr>
        </tbody>
      </table>
      <p v-if="lines.length === 0" class="small muted">No class or listed word matches.</p>
    </section>
  </RequestFrame>
</template>

<style scoped>
.words {
  width: 100%;
  table-layout: fixed;
}
.words th {
  width: 24%;
  padding-left: 0;
}
ol {
  display: flex;
  flex-wrap: wrap;
  gap: 3px;
  margin: 3px 0;
  padding: 0;
  list-style: none;
}
li {
  padding: 0 6px;
  border: 1px solid var(--line);
  border-radius: 4px;
}
.heavy {
  background: var(--canvas);
  font-weight: 600;
}
</style>
