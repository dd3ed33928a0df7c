import { readFileSync } from 'node:fs';
import type { Browser, Locator, Page, Route } from 'playwright-core';
import { eventually } from '../../support/eventually.js';
import { KEYS } from '../../support/keys.js';
import type { TestNode } from '../../support/rostrum-process.js';
import { Stack } from '../../support/stack.js';
import { launchBrowser } from './browser.js';

const INSTALL_LIMIT_MS = 600_000;
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

let stack: Stack;
let node: TestNode;
let browser: Browser;
let page: Page;
/** Script errors, breaches of the content security policy, and requests to other hosts. */
const faults: string[] = [];

async function openPage(options = {}) {
  const opened = await browser.newPage(options);
  opened.on('pageerror', (error) => faults.push(error.message));
  opened.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  opened.on(
    'request',
    (request) => request.url().startsWith('http://127.0.0.1:') || faults.push(request.url()),
  );
  return opened;
}

beforeAll(async () => {
  browser = await launchBrowser();
  stack = await Stack.start({ COMPETITION_SIZE: '2', MATCHMAKING_WAIT_SECONDS: '600' });
  node = await stack.serve(KEYS);
  page = await openPage({ httpCredentials: { username: 'admin', password: KEYS.ADMIN_KEY } });
}, INSTALL_LIMIT_MS);
afterEach(() => expect(faults.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser?.close(), stack?.close()]));

async function visit(fragment: string) {
  await page.goto('about:blank');
  await page.goto(`${node.url}/admin#${fragment}`);
}

function button(name: string) {
  return page.getByRole('button', { name, exact: true });
}

function panel(name: string) {
  return page.getByRole('region', { name, exact: true });
}

function shows(place: Locator, text: string | RegExp) {
  return eventually(async () => expect(await place.innerText()).toMatch(text));
}

function columnIs(index: number, expected: string[]) {
  const cells = page.locator(`tbody td:nth-child(${index})`);
  return eventually(async () => expect(await cells.allInnerTexts()).toEqual(expected));
}

async function confirm(name: string) {
  await button(name).click();
  await page.getByRole('dialog').getByRole('button').last().click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

test('the page is for admins, under a strict policy', async () => {
  const stranger = await fetch(`${node.url}/admin`);
  expect([stranger.status, stranger.headers.get('www-authenticate')]).toEqual([401, 'Basic realm="Rostrum"']);
  const policy = (await node.get('/admin')).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|https?:/);
});

test('the password reaches the API even when it was asked for at /admin/', async () => {
  await page.goto(`${node.url}/admin/#overview`);
  await shows(panel('Write-behind'), /Lag\s+[\d.]+ s/);
  await shows(panel('Stores'), /Postgres\s+Up[^]*Redis\s+Up/);
  for (const name of ['Queues', 'API docs']) {
    const path = await page.getByRole('link', { name }).getAttribute('href');
    expect((await node.get(path)).headers.get('content-type')).toContain('text/html');
  }
});

test.each([
  ['Boards', 'Nobody is ranked here yet.'],
  ['Players', "Enter a player's id"],
  ['Competitions', 'Nobody is waiting.'],
  ['Posts', 'There are no posts.'],
  ['Tokens', 'No file has been uploaded yet.'],
])('%s says when it is empty', async (name, text) => {
  await page.getByRole('link', { name, exact: true }).click();
  await shows(page.getByRole('main'), text);
});

describe('with players', () => {
  const ids = Array.from({ length: 40 }, (_, place) => `p${place + 1}`);

  beforeAll(async () => {
    const users = ids.map((user_id, rank) => ({
      user_id,
      display_name: rank === 0 ? MARKUP : `Player ${rank + 1}`,
      country: rank % 20 === 1 ? 'fr' : 'gb',
    }));
    await node.post('/user/create_multiple', { users });
    await node.put('/boards/weekly', { operator: 'best' });
    const scores = ids.map((user_id, rank) => ({ user_id, score: 1000 - rank }));
    for (const board of ['global', 'weekly']) await node.post(`/boards/${board}/scores/batch`, { scores });
  });

  test('a board turns pages, filters by country and finds a player', async () => {
    await visit('boards');
    await columnIs(3, ids.slice(0, 15));
    await shows(page.locator('tbody tr').first(), MARKUP);
    await button('Next').click();
    await columnIs(3, ids.slice(15, 30));
    await button('Previous').click();
    await columnIs(3, ids.slice(0, 15));

    await page.getByLabel('Country').fill('FR');
    await button('Show').click();
    await columnIs(1, ['2', '22']);
    await columnIs(2, ['1', '2']);

    await page.goBack();
    await columnIs(3, ids.slice(0, 15));
    await page.getByLabel('Around player').fill('p30');
    await button('Show').click();
    await shows(page.locator('tr[aria-current]'), /^30\s+Player 30/);

    await page.getByLabel('Around player').fill('nobody');
    await button('Show').click();
    await shows(page.getByRole('alert'), '"nobody"');
  });

  test('a score is corrected by keyboard alone', async () => {
    const tabTo = async (target: Locator) => {
      await target.waitFor();
      while (!(await target.evaluate((element) => element.matches(':focus'))))
        await page.keyboard.press('Tab');
    };
    await visit('posts');
    await tabTo(page.getByRole('link', { name: 'Boards', exact: true }));
    await page.keyboard.press('Enter');
    await tabTo(button('Correct the score of Player 3'));
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    const enter = async (score: string) => {
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.type(`${score}\n`);
    };
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor();
    await enter('1e20');
    await shows(page.getByRole('dialog').getByRole('alert'), 'must stay within');
    await enter('5000.5');
    await shows(page.locator('tbody tr').first(), /Player 3[^]*5,000\.5/);
    expect((await node.get('/user/profile/p3')).body).toMatchObject({ points: 5000.5, rank: 0 });
  });

  test('a dialog opens while the last one is still closing', async () => {
    await visit('boards');
    await button('Correct the score of Player 3').click();
    await page.getByRole('dialog').waitFor();
    await page.evaluate(`new Promise((closed) => {
      const dialog = document.querySelector('dialog');
      dialog.addEventListener('close', closed);
      dialog.close();
      document.querySelector('[aria-label="Ban Player 2"]').click();
    })`);
    await page.getByRole('dialog', { name: 'Ban Player 2?' }).waitFor({ timeout: 5000 });
  });

  test('a player is banned from a board, looked up and unbanned', async () => {
    await visit('boards');
    await confirm('Ban Player 2');
    await shows(panel('global'), '39 entries');
    await page.getByRole('link', { name: 'Players' }).click();
    await page.getByLabel('Player id').fill('p2');
    await button('Look up').click();
    await shows(panel('Profile'), /France[^]*Banned/);
    await confirm('Unban Player 2');
    await shows(panel('Profile'), /Place\s+\d/);
  });

  test('an entry is removed, and a closed season can be read but not changed', async () => {
    await visit('boards');
    await page.getByRole('combobox', { name: 'Board' }).selectOption('weekly');
    await confirm('Remove Player 2');
    await confirm('Close season 1 of weekly');
    await shows(panel('weekly'), 'Nobody is ranked here yet.');
    await page.getByRole('combobox', { name: 'Season' }).selectOption('1');
    await shows(panel('weekly'), '39 entries');
    expect(await panel('weekly').getByRole('button').allInnerTexts()).toEqual(['Previous', 'Next']);
  });

  test('waiting players and competitions appear without a reload', async () => {
    await visit('competitions');
    await shows(panel('Longest waiting'), 'Nobody is waiting.');
    await node.patch('/user/profile/p2', { country: 'gb' });
    await node.post(`/leaderboard/join?player_id=p9&queue=${encodeURIComponent(MARKUP)}`);
    for (const id of ['p1', 'p2']) await node.post(`/leaderboard/join?player_id=${id}`);
    await eventually(async () =>
      expect((await node.post('/leaderboard/score', { player_id: 'p2', score: 7 })).status).toBe(200),
    );
    await shows(panel('Now'), /waiting\s+1\s+Competitions running\s+1/);
    await shows(panel('Longest waiting'), MARKUP);
    expect(await panel('Level spread').getByRole('img').getAttribute('aria-label')).toBe('From 0 to 0');
    await panel('Latest competitions').getByRole('link').click();
    await columnIs(3, ['7', '0']);
  });
});

test("a post shows users' text as text, and is deleted", async () => {
  const { body: post } = await node.post('/posts', { title: MARKUP, content: MARKUP, by_user: MARKUP });
  await visit('posts');
  await page.getByRole('article').waitFor();
  expect((await page.getByRole('article').innerText()).split(MARKUP)).toHaveLength(4);
  expect(await page.locator('main img, main b').count()).toBe(0);
  await confirm(`Delete “${MARKUP}”`);
  await shows(page.getByRole('main'), 'There are no posts.');
  expect((await node.get(`/post/${post.id}`)).status).toBe(404);
});

test('tokens are uploaded with progress, and their duplicates downloaded', async () => {
  const choose = (text: string) =>
    page
      .getByLabel('File', { exact: true })
      .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await visit('tokens');
  await choose('aaaaaaa\nbbbbbbb\naaaaaaa\n');
  await page.getByLabel('Length').fill('0');
  await button('Upload').click();
  await shows(page.getByRole('alert'), 'length must be');

  await page.getByLabel('Length').fill('');
  node.pause();
  try {
    await button('Upload').click();
    await page.getByRole('progressbar', { name: 'Uploading' }).waitFor();
  } finally {
    node.resume();
  }
  const link = page.getByRole('link', { name: 'Download 1 token' });
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe('token,freq\naaaaaaa,2\n');

  await choose('aaaaaaa\nbbbbbbb\nshort\n');
  await button('Upload').click();
  await shows(panel('Recent imports'), /Failed\s+line 3/);
});

test('a view shows that it is loading, then why it failed, and tries again', async () => {
  await visit('players');
  const held = new Promise<Route>((resolve) => void page.route('**/posts?*', resolve, { times: 1 }));
  await page.getByRole('link', { name: 'Posts' }).click();
  await shows(panel('All posts'), 'Loading…');
  await (await held).abort();
  await shows(page.getByRole('alert'), 'The service cannot be reached.');
  await button('Try again').click();
  await shows(panel('All posts'), 'There are no posts.');
});

test('with no keys it asks for nothing, and shows a store going down', async () => {
  const keyless = await stack.serve();
  page = await openPage();
  await page.goto(`${keyless.url}/admin`);
  await shows(panel('Stores'), /Redis\s+Up/);
  await stack.redis.kill();
  await shows(panel('Stores'), /Redis\s+Down/);
  await shows(panel('Write-behind'), /Ranks from\s+Postgres/);
});
