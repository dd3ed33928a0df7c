import { Injectable } from '@nestjs/common';
import { Batcher, type Requester } from '../../../kernel/batcher.js';
import { pageOf } from '../domain/excerpt.js';
import type { Listing } from '../domain/listing.js';
import { type Post, postNotFound } from '../domain/post.js';
import { ListLoader } from './list-loader.js';
import { type Extras, Overlays } from './overlays.js';
import { PostCache, PostStore, READ_WAIT_MS } from './ports.js';
import { PostFormat } from './post-format.js';

/** Each may be a post of the greatest length. */
const MAX_BATCH_POSTS = 256;

/** Posts and lists as finished JSON, from the cache or else from the store. */
@Injectable()
export class PostReader {
  private readonly postLoads = new Batcher<string, Post>({
    name: 'post reads',
    gathersWhileBusy: true,
    maxBatchWeight: MAX_BATCH_POSTS,
    maxWaitMs: READ_WAIT_MS,
    keyOf: (id) => id,
    run: (ids) => this.loadPosts(ids),
  });

  constructor(
    private readonly store: PostStore,
    private readonly cache: PostCache,
    private readonly lists: ListLoader,
    private readonly overlays: Overlays,
    private readonly format: PostFormat,
  ) {}

  async get(id: string, requester: Requester): Promise<string> {
    return this.format.post(
      (await this.cache.findPost(id)).value ?? (await this.postLoads.submit(id, requester)),
    );
  }

  async list(listing: Listing, extras: Extras | undefined, requester: Requester): Promise<Buffer | string> {
    const { value: cached, isRebuilt, freshSeq } = await this.cache.findList(listing);
    const isCached = cached !== undefined && !isRebuilt;
    if (isCached && !extras) return this.format.cachedPage(cached, listing);
    const page = pageOf(cached ?? (await this.lists.load(listing, freshSeq, requester)), listing);
    const overlay = extras && (await this.overlays.of(page.posts, extras, requester));
    return this.format.page(page, listing, isCached, overlay);
  }

  private async loadPosts(ids: string[]): Promise<(Post | Error)[]> {
    const found = await this.store.find(ids);
    await this.cache.keepPosts(found);
    const postsById = new Map(found.value.map((post) => [post.id, post]));
    return ids.map((id) => postsById.get(id) ?? postNotFound(id));
  }
}
