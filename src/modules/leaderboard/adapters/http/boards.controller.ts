import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type AuditRecord, withDetail } from '../../../../kernel/audit.js';
import { Audit } from '../../../../platform/audit/audit.decorator.js';
import { Endpoint } from '../../../../platform/http/endpoint.js';
import { sendJson } from '../../../../platform/http/json.js';
import { BoardList } from '../../application/board-list.js';
import { Boards } from '../../application/boards.js';
import { Distributions } from '../../application/distributions.js';
import type { Viewer } from '../../application/season-finder.js';
import { renderBoards } from './board-list.js';
import { BOARD_EXAMPLES, BodyExamples } from './boards.examples.js';
import { BoardPath, BoardsQuery, DefineBoardRequest, toDefinition } from './boards.requests.js';
import { Board, ScoreDistribution, toBoard } from './boards.responses.js';
import { DistributionQuery } from './entries.requests.js';
import { CurrentViewer } from './viewer.js';

const DEFAULT_PAGE_ROWS = 100;

@ApiTags('Boards')
@Controller('boards')
export class BoardsController {
  constructor(
    private readonly boards: Boards,
    private readonly list: BoardList,
    private readonly distributions: Distributions,
  ) {}

  @Get()
  @Endpoint({
    summary: 'List the boards, by name',
    description: 'With `limit` or `cursor`, a page. Otherwise all of them.',
    allow: 'player',
    returns: [Board],
    headers: { Link: { description: 'The next page, as `rel="next"`', schema: { type: 'string' } } },
  })
  async listBoards(
    @Query() query: BoardsQuery,
    @CurrentViewer() viewer: Viewer,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { limit = DEFAULT_PAGE_ROWS, cursor } = query;
    if ((query.limit ?? cursor) === undefined)
      return sendJson(reply, await renderBoards(await this.list.whole(viewer)));
    const { boards, nextCursor } = await this.list.page(viewer, limit, cursor);
    if (nextCursor) reply.header('link', `</boards?limit=${limit}&cursor=${nextCursor}>; rel="next"`);
    sendJson(reply, await renderBoards(boards));
  }

  @Get(':board')
  @Endpoint({ summary: 'Read a board', allow: 'player', returns: Board, errors: [404] })
  async getBoard(@Param() { board }: BoardPath, @CurrentViewer() viewer: Viewer): Promise<Board> {
    return toBoard(await this.boards.get(board, viewer));
  }

  @Put(':board')
  @BodyExamples(DefineBoardRequest, BOARD_EXAMPLES)
  @ApiResponse({ status: 201, description: 'Created', type: Board })
  @Endpoint({ summary: 'Create a board, or replace its definition', returns: Board, errors: [409] })
  async defineBoard(
    @Param() { board }: BoardPath,
    @Body() definition: DefineBoardRequest,
    @Audit('board.define') audit: AuditRecord,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Board> {
    const defined = await this.boards.define(
      board,
      toDefinition(definition),
      withDetail(audit, reply.request.body ?? {}),
    );
    if (defined.isNew) reply.status(201);
    return toBoard(defined);
  }

  @Delete(':board')
  @Endpoint({ summary: 'Delete a board with all its seasons', status: 204, errors: [404, 409] })
  deleteBoard(@Param() { board }: BoardPath, @Audit('board.delete') audit: AuditRecord): Promise<void> {
    return this.boards.delete(board, audit);
  }

  @Get(':board/distribution')
  @Endpoint({
    summary: "Count a season's scores in equal buckets",
    returns: ScoreDistribution,
    errors: [404],
  })
  async getDistribution(
    @Param() { board }: BoardPath,
    @Query() { season, buckets }: DistributionQuery,
  ): Promise<ScoreDistribution> {
    const counted = await this.distributions.of({ board, season }, buckets);
    return { season: counted.board.season, total: counted.total, buckets: counted.buckets };
  }
}
