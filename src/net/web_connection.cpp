// The only file that includes Beast, which is slow to compile.
#include "net/web_connection.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/saved_handler.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <string>
#include <utility>

namespace ambit::net {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using beast::error_code;

constexpr const char* server_name = "Ambit";
/// A control frame holds 125 bytes, and the code takes two.
constexpr std::size_t reason_bytes_max = 123;
/// An emptied buffer that has grown beyond this gives its memory back.
constexpr std::size_t kept_buffer_bytes = std::size_t{64} << 10U;

Bytes bytes_in(const beast::flat_buffer& buffer) {
    return {static_cast<const std::uint8_t*>(buffer.data().data()), buffer.size()};
}

void consume(beast::flat_buffer& buffer, std::size_t size) {
    buffer.consume(size);
    if (buffer.size() == 0 && buffer.capacity() > kept_buffer_bytes) buffer.shrink_to_fit();
}

template <class Buffers>
std::size_t append(beast::flat_buffer& buffer, const Buffers& buffers) {
    const std::size_t size = asio::buffer_copy(buffer.prepare(asio::buffer_size(buffers)), buffers);
    buffer.commit(size);
    return size;
}

websocket::close_reason close_frame_of(const Error& reason) {
    const std::string& text = reason.message;
    std::size_t size = std::min(text.size(), reason_bytes_max);
    // A client must reject a reason that ends within a character.
    while (size > 0 && (static_cast<std::uint8_t>(text[size]) & 0xc0U) == 0x80U) --size;
    websocket::close_reason frame(websocket::close_code::normal, {text.data(), size});
    if (reason.code != Errc::closed) {
        frame.code = close_code_base + static_cast<unsigned>(reason.code);
    }
    return frame;
}

/// What Beast takes for a socket. Writes gather in memory, so that a tick's messages leave in one
/// system call, and since they never wait, a blocking write is safe beside a waiting read.
class MemoryStream {
public:
    using executor_type = asio::io_context::executor_type;

    explicit MemoryStream(asio::io_context& io) : io_(&io) {}
    executor_type get_executor() const { return io_->get_executor(); }

    /// Lends the bytes to reads, until the next call.
    void lend(Bytes bytes) {
        input_ = asio::buffer(bytes.data(), bytes.size());
        if (!bytes.empty()) asio::post(*io_, [this] { reader_.maybe_invoke(); });
    }
    beast::flat_buffer& output() { return output_; }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        auto read = [this, buffers,
                     done = std::forward<Handler>(handler)](error_code error = {}) mutable {
            const std::size_t size = asio::buffer_copy(buffers, input_);
            input_ += size;
            done(error, size);
        };
        if (input_.size() == 0) {
            reader_.emplace(std::move(read));
        } else {
            asio::post(*io_, std::move(read));
        }
    }
    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        asio::post(*io_, beast::bind_front_handler(std::forward<Handler>(handler), error_code(),
                                                   write_some(buffers)));
    }
    template <class Buffers>
    std::size_t write_some(const Buffers& buffers) {
        return append(output_, buffers);
    }
    template <class Buffers>
    std::size_t write_some(const Buffers& buffers, error_code& error) {
        error = {};
        return write_some(buffers);
    }
    // Beast asks for these of any stream that it writes to without a handler, and never calls them.
    template <class Buffers>
    std::size_t read_some(const Buffers& buffers);
    template <class Buffers>
    std::size_t read_some(const Buffers& buffers, error_code& error);

    // The real socket is its owner's to close.
    friend void beast_close_socket(MemoryStream& /*stream*/) {}
    template <class Handler>
    friend void async_teardown(beast::role_type /*role*/, MemoryStream& stream, Handler&& handler) {
        asio::post(*stream.io_,
                   beast::bind_front_handler(std::forward<Handler>(handler), error_code()));
    }

private:
    asio::io_context* io_;
    asio::const_buffer input_;
    beast::saved_handler reader_;
    beast::flat_buffer output_;
};

}  // namespace

struct WebConnection::Context {
    /// Takes every operation as far as it goes without more bytes. No handler is left queued, so
    /// a connection can be destroyed between calls.
    void settle() {
        if (io.get_executor().running_in_this_thread()) return;
        io.restart();
        io.poll();
    }

    asio::io_context io{1};
    /// The first timer opens descriptors, which can fail; the one in each stream then cannot.
    asio::steady_timer first_timer{io};
};

struct WebConnection::Impl {
    using Request = http::request<http::empty_body>;

    Impl(Context& shared, Limits bounds, Observer& told)
        : context(&shared), limits(bounds), observer(&told), stream(shared.io) {
        parser.emplace();
        parser->header_limit(static_cast<std::uint32_t>(limits.header_bytes));
        stream.binary(true);
        stream.auto_fragment(false);
        stream.read_message_max(limits.message_bytes);
        stream.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
            response.set(http::field::server, server_name);
        }));
        stream.control_callback([this](websocket::frame_type type, beast::string_view /*payload*/) {
            if (type == websocket::frame_type::pong) observer->ping_answered();
        });
    }

    bool is_open() const { return opened && !ending; }

    void end(Error reason) {
        if (!ending) ending = std::move(reason);
    }

    void read_request(Bytes bytes) {
        append(incoming, asio::buffer(bytes.data(), bytes.size()));
        error_code error;
        const std::size_t used = parser->put(incoming.data(), error);
        incoming.consume(used);
        header_bytes_read += used;
        const bool unfinished = error == http::error::need_more;
        // The parser holds the first line and the rest to its limit separately.
        if (error == http::error::header_limit ||
            header_bytes_read + (unfinished ? incoming.size() : 0) > limits.header_bytes) {
            answer(
                {HttpStatus::header_too_large,
                 "the request's header is over " + std::to_string(limits.header_bytes) + " bytes"});
        } else if (!error) {
            handle(parser->get());
            parser.reset();
        } else if (!unfinished) {
            answer({HttpStatus::bad_request,
                    "this is not an HTTP/1.1 request without TLS: " + error.message()});
        }
    }

    void handle(const Request& request) {
        const std::size_t origins = request.count(http::field::origin);
        if (request.count(http::field::host) != 1 || origins > 1) {
            return answer(
                {HttpStatus::bad_request, "a request needs one Host, and at most one Origin"});
        }
        HttpRequest summary{.host = request[http::field::host],
                            .wants_websocket = websocket::is_upgrade(request)};
        if (origins == 1) summary.origin = std::string_view(request[http::field::origin]);
        if (const auto response = observer->requested(summary)) {
            return answer(*response, request.method() != http::verb::head);
        }
        error_code error;
        stream.accept(request, error);
        // Beast has written its own answer.
        if (error) return end({Errc::malformed, error.message()});

        opened = true;
        const beast::flat_buffer early = std::exchange(incoming, beast::flat_buffer());
        observer->opened();
        if (!ending) await_message();
        read_frames(bytes_in(early));
    }

    void answer(const HttpResponse& response, bool with_body = true) {
        if (opened || ending) return;
        http::response<http::string_body> message;
        message.result(static_cast<unsigned>(response.status));
        message.set(http::field::server, server_name);
        message.set(http::field::content_type, "text/plain; charset=utf-8");
        // The text may quote the request, and must never be taken for a page.
        message.set("X-Content-Type-Options", "nosniff");
        message.keep_alive(false);
        if (response.status == HttpStatus::upgrade_required) {
            message.set(http::field::upgrade, "websocket");
            message.set(http::field::connection, "Upgrade, close");
        }
        message.content_length(response.text.size() + 1);
        if (with_body) message.body() = response.text + '\n';
        error_code never_set;
        http::write(stream.next_layer(), message, never_set);
        end({Errc::closed, response.text});
    }

    void read_frames(Bytes bytes) {
        stream.next_layer().lend(bytes);
        context->settle();
        stream.next_layer().lend({});
    }

    void await_message() {
        stream.async_read(incoming, [this](error_code error, std::size_t /*size*/) {
            if (error) return end(reason_for(error));
            if (!ending && stream.got_binary()) observer->received(bytes_in(incoming));
            consume(incoming, incoming.size());
            if (!ending) await_message();
        });
    }

    /// In each case Beast has already written the close frame that the protocol calls for.
    Error reason_for(error_code error) const {
        if (error == websocket::error::closed) {
            const auto& text = stream.reason().reason;
            return {Errc::closed, text.empty() ? "the other end closed the connection"
                                               : std::string(text.data(), text.size())};
        }
        if (error == websocket::error::message_too_big) {
            return {Errc::rate_limited,
                    "a message is over " + std::to_string(limits.message_bytes) + " bytes"};
        }
        return {Errc::malformed, error.message()};
    }

    Context* context;
    Limits limits;
    Observer* observer;
    std::optional<http::request_parser<http::empty_body>> parser;
    std::size_t header_bytes_read = 0;
    /// The part of the request, and later of a message, that has arrived.
    beast::flat_buffer incoming;
    /// Without compression, which would cost each client memory and gain little on packed bits.
    websocket::stream<MemoryStream, false> stream;
    bool opened = false;
    std::optional<Error> ending;
};

Result<std::shared_ptr<WebConnection::Context>> WebConnection::make_context() {
    try {
        return std::make_shared<Context>();
    } catch (const boost::system::system_error& error) {
        return Error{Errc::network, "cannot start HTTP: " + error.code().message()};
    }
}

WebConnection::WebConnection(Context& context, Limits limits, Observer& observer)
    : impl_(std::make_unique<Impl>(context, limits, observer)) {}

WebConnection::~WebConnection() = default;

void WebConnection::read(Bytes bytes) {
    if (impl_->ending || bytes.empty()) return;
    if (impl_->opened) return impl_->read_frames(bytes);
    impl_->read_request(bytes);
}

Bytes WebConnection::unsent() const { return bytes_in(impl_->stream.next_layer().output()); }

void WebConnection::mark_sent(std::size_t size) {
    consume(impl_->stream.next_layer().output(), size);
}

void WebConnection::send(Bytes message) {
    if (!impl_->is_open()) return;
    error_code never_set;
    impl_->stream.write(asio::const_buffer(message.data(), message.size()), never_set);
}

void WebConnection::ping() {
    if (!impl_->is_open()) return;
    error_code never_set;
    impl_->stream.ping({}, never_set);
}

void WebConnection::answer(const HttpResponse& response) { impl_->answer(response); }

void WebConnection::close(Error reason) {
    const bool was_open = impl_->is_open();
    impl_->end(std::move(reason));
    if (!was_open) return;
    impl_->stream.async_close(close_frame_of(*impl_->ending), [](error_code /*error*/) {});
    impl_->context->settle();
}

bool WebConnection::was_opened() const { return impl_->opened; }
const std::optional<Error>& WebConnection::ending() const { return impl_->ending; }

}  // namespace ambit::net
